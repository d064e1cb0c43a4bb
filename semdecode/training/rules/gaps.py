"""The ways to make a rule of a span pair, by replacing up to two smaller pairs with gaps."""

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import inline, kernel
from semdecode.kernels.structs import Ptr, Struct, i32, i64
from semdecode.training.spans import SOURCE_START, TARGET_START, TARGET_STOP, Links

WHOLE, FIRST_GAP, SECOND_GAP = range(3)
"""The columns of an array of rules, which hold rows of an array of span pairs. Gaps are in target order."""

NO_GAP = -1
NO_PAIR = (-1, -2, -1, -2, -1)
"""The span pair to put in row NO_GAP. It lies before all words and is one wide, so cutting it out moves nothing."""

_RULES_PER_PAIR = 40


class _Pair(Struct):
    row: i32
    source_start: i32
    source_stop: i32
    target_start: i32
    target_stop: i32
    links: i32


class _Work(Struct):
    pairs: _Pair  # ending with one that starts after all words
    gaps: _Pair
    sizes: Ptr[i64]
    rules: Ptr[i32]
    room: i64  # rules that fit, with one to spare


def find_rules(
    pairs: NDArray[np.int64], links: Links, max_symbols: int, min_gap: int, promising_only: bool
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """The rules of all pairs in order, and how many each pair has.

    A rule keeps a link between words, and its gaps do not touch in the source. A promising rule has gaps, and unless
    its source has just two symbols, none of them starts both sides or ends both: the glue grammar can add such a gap.
    """
    inside = links.before_target[pairs[:, TARGET_STOP]] - links.before_target[pairs[:, TARGET_START]]
    structs = np.full((len(pairs) + 1, 6), len(links.before_target), np.int32)
    structs[:-1] = np.column_stack((np.arange(len(pairs)), pairs[:, SOURCE_START:], inside))
    sizes, room = np.empty(len(pairs), np.int64), _RULES_PER_PAIR * len(pairs)
    while True:
        rules = np.empty((room + 1, 3), np.int32)
        work = _Work(pairs=structs, gaps=np.empty_like(structs), sizes=sizes, rules=rules, room=room)
        if (found := _find_rules(work, len(pairs), max_symbols, min_gap, promising_only)) <= room:
            return rules[:found], sizes
        room = found


@inline
def are_swapped(pairs: NDArray[np.int64], first: int, second: int) -> bool:
    """Whether a rule has two gaps, and the source has them in the other order."""
    return bool((second != NO_GAP) & (pairs[second, SOURCE_START] < pairs[first, SOURCE_START]))


@kernel
def _find_rules(work: _Work, pairs: int, max_symbols: int, min_gap: int, promising_only: bool) -> int:
    """Count the rules, and store as many as there is room for."""
    found, nearest, gaps = 0, work.pairs, work.gaps
    for row in range(pairs):
        whole, before = work.pairs[row], found
        if nearest.target_start < whole.target_start:
            nearest = whole
        size = _find_gaps(whole, nearest, min_gap, gaps)
        found = _put(work, found, row, NO_GAP, NO_GAP, (_width(whole) <= max_symbols) & (not promising_only))
        for at in range(size):
            first, second = gaps[at], gaps[size - 1]
            excess, links = _width(whole) - _width(first) + 1 - max_symbols, whole.links - first.links
            is_wanted = not (promising_only & _is_at_edge(first, whole))
            is_short = _width(whole) == _width(first) + 1
            found = _put(work, found, row, first.row, NO_GAP, (excess <= 0) & (links > 0) & (is_wanted | is_short))
            while is_wanted and second.target_start >= first.target_stop:
                fits = (excess < _width(second)) & (links > second.links)
                is_apart = (second.source_start > first.source_stop) | (second.source_stop < first.source_start)
                is_valid = fits & is_apart & (not (promising_only & _is_at_edge(second, whole)))
                found = _put(work, found, row, first.row, second.row, is_valid)
                second = second[-1]
        work.sizes[row] = found - before
    return found


@inline
def _find_gaps(whole: _Pair, pair: _Pair, min_gap: int, gaps: _Pair) -> int:
    """List the wide enough pairs inside `whole`, from the first `pair` whose target starts where its own does."""
    size = 0
    while pair.target_start < whole.target_stop:
        gaps[size] = pair
        is_inside = (pair.source_start >= whole.source_start) & (pair.source_stop <= whole.source_stop)
        size += is_inside & (pair.target_stop <= whole.target_stop) & (_width(pair) >= min_gap)
        pair = pair[1]
    return size


@inline
def _is_at_edge(gap: _Pair, whole: _Pair) -> bool:
    starts_both = (gap.source_start == whole.source_start) & (gap.target_start == whole.target_start)
    return starts_both | (gap.source_stop == whole.source_stop) & (gap.target_stop == whole.target_stop)


@inline
def _width(pair: _Pair) -> int:
    return pair.source_stop - pair.source_start


@inline
def _put(work: _Work, found: int, whole: int, first: int, second: int, is_valid: bool) -> int:
    """Add a rule if it is valid. Writing it either way spares a branch that cannot be predicted."""
    rule = work.rules + 3 * min(found, work.room)
    rule[WHOLE], rule[FIRST_GAP], rule[SECOND_GAP] = whole, first, second
    return found + is_valid
