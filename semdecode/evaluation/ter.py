"""The edits of TER (Snover et al., 2006): greedy block shifts, then the fewest insertions, deletions and substitutions.

The count depends on limits and on how ties are broken. These are sacreBLEU's, and the tests compare the two.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import kernel, routine

Ints: TypeAlias = NDArray[np.int64]

_LONGEST_BLOCK = 10
_FURTHEST = 50  # between a block's places in the two texts
_MOST_TRIES = 1000  # of shifts; the round that reaches this makes none
_REACH = 25
_ALIGNING_REACH = 100  # so that a hypothesis that lacks a long part still finds its place
_UNREACHABLE = 1 << 30


class Alignment(NamedTuple):
    placed: list[str | None]  # for each word of the reference, the hypothesis's word there, if any
    inserted: list[list[str]]  # the words before each word of the reference, and last those after it


class _Table(NamedTuple):
    costs: NDArray[np.int32]  # of editing each prefix of the words into each prefix of the reference
    reach: int  # only so many either side of the diagonal are worked out


class _Path(NamedTuple):
    """A cheapest way to edit the words into the reference."""

    used: Ints  # how many words go with the first 0, 1, ... words of the reference
    partners: Ints  # for each word of the reference: the word opposite it, or -1


def count_edits(words: Sequence[str], reference: Sequence[str]) -> int:
    return _edit(words, reference, _REACH)[0]


def align(words: Sequence[str], reference: Sequence[str]) -> Alignment:
    """Every word of the hypothesis is either placed or inserted."""
    _, shifted, path = _edit(words, reference, _ALIGNING_REACH)
    used, partners = path.used.tolist(), path.partners.tolist()
    stops = [stop if partner < 0 else partner for stop, partner in zip(used[1:], partners, strict=True)]
    inserted = [shifted[start:stop] for start, stop in zip(used, [*stops, len(words)], strict=True)]
    return Alignment([None if partner < 0 else shifted[partner] for partner in partners], inserted)


def _edit(words: Sequence[str], reference: Sequence[str], reach: int) -> tuple[int, list[str], _Path]:
    places = {word: at for at, word in enumerate(words)}
    ids, wanted = (np.array([places.get(word, -1) for word in text], np.int64) for text in (words, reference))
    path = _Path(np.zeros(len(reference) + 1, np.int64), np.empty(len(reference), np.int64))
    table = _Table(np.empty((len(words) + 1, len(reference) + 1), np.int32), reach)
    edits = _shift_greedily(ids, wanted, table, path)
    return edits, [words[at] for at in ids.tolist()], path


@kernel
def _shift_greedily(words: Ints, reference: Ints, table: _Table, path: _Path) -> int:
    """Shift the words in place while that saves edits. Returns the number of edits, and leaves their path."""
    shifts, tries, moved = 0, 0, words.copy()
    while True:
        distance = _distance(words, reference, table)
        _trace(words, reference, table, path)
        (least, minus_size, start, place), tries = _best_shift(words, reference, table, path, moved, tries)
        if least >= distance or tries >= _MOST_TRIES:
            return shifts + distance
        _move(words, start, -minus_size, place, moved)
        for at in range(len(words)):
            words[at] = moved[at]
        shifts += 1


@routine
def _best_shift(
    words: Ints, reference: Ints, table: _Table, path: _Path, moved: Ints, tries: int
) -> tuple[tuple[int, int, int, int], int]:
    """The least (distance, minus the block's size, its start, its new place), and the new number of tries.

    A block is tried if it holds a wrong word and the reference has it where a word lacks its match.
    """
    is_wrong, is_unmatched = np.ones(len(words), np.bool_), np.ones(len(reference), np.bool_)
    for at, partner in enumerate(path.partners):
        if partner >= 0 and words[partner] == reference[at]:
            is_wrong[partner] = is_unmatched[at] = False
    best = _UNREACHABLE, 0, 0, 0
    for start in range(len(words)):
        for first in range(max(start - _FURTHEST, 0), min(start + _FURTHEST + 1, len(reference))):
            has_wrong = has_unmatched = False
            for size in range(1, 1 + min(_LONGEST_BLOCK, len(words) - start, len(reference) - first)):
                if words[start + size - 1] != reference[first + size - 1]:
                    break
                has_wrong |= is_wrong[start + size - 1]
                has_unmatched |= is_unmatched[first + size - 1]
                if has_wrong and has_unmatched and not start < path.used[first + 1] <= start + size:
                    for at in range(first, first + size + 1):
                        if at == first or path.used[at] > path.used[at - 1]:
                            _move(words, start, size, path.used[at], moved)
                            shift = _distance(moved, reference, table), -size, start, path.used[at]
                            best, tries = shift if shift < best else best, tries + 1
                if tries >= _MOST_TRIES:
                    return best, tries
    return best, tries


@routine
def _move(words: Ints, start: int, size: int, place: int, moved: Ints) -> None:
    """Put a block before the word at `place`. A quirk: a place inside it or at its end counts among the other words."""
    new_start = min(place if place <= start + size else place - size, len(words) - size)
    for at in range(len(words) - size):
        moved[at + size * (at >= new_start)] = words[at + size * (at >= start)]
    for at in range(size):
        moved[new_start + at] = words[start + at]


@routine
def _band(row: int, rows: int, columns: int, reach: int) -> tuple[int, int]:
    """Which prefixes of the reference are compared with the first `row` words: a start and a stop."""
    if row == 0:
        return 0, columns + 1
    slope = columns / rows
    middle, reach = math.floor(row * slope), reach + (math.ceil(slope / 2) if slope > 2 * reach else 0)
    return max(middle - reach, 0), columns + 1 if row == rows else min(middle + reach, columns + 1)


@routine
def _distance(words: Ints, reference: Ints, table: _Table) -> int:
    """Levenshtein's, within the band. Cells that border on the band are made unreachable; no others are touched."""
    costs, rows, columns = table.costs, len(words), len(reference)
    for column in range(columns + 1):
        costs[0, column] = column
    stop = columns + 1
    for row in range(1, rows + 1):
        stop_above, (start, stop) = stop, _band(row, rows, columns, table.reach)
        for column in range(stop_above, stop):
            costs[row - 1, column] = _UNREACHABLE
        cost = costs[row, max(start - 1, 0)] = _UNREACHABLE if start else row
        for column in range(max(start, 1), stop):
            opposite = costs[row - 1, column - 1] + (words[row - 1] != reference[column - 1])
            cost = costs[row, column] = min(opposite, costs[row - 1, column] + 1, cost + 1)
    return int(costs[rows, columns])


@routine
def _trace(words: Ints, reference: Ints, table: _Table, path: _Path) -> None:
    """Of equally cheap steps back, a pair of words goes first, and then a surplus word."""
    costs, row, column = table.costs, len(words), len(reference)
    while column > 0:
        cost = costs[row, column]
        if row > 0 and cost == costs[row - 1, column - 1] + (words[row - 1] != reference[column - 1]):
            path.used[column], path.partners[column - 1] = row, row - 1
            row, column = row - 1, column - 1
        elif row > 0 and cost == costs[row - 1, column] + 1:
            row -= 1
        else:
            path.used[column], path.partners[column - 1] = row, -1
            column -= 1
