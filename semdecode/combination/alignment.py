"""Aligning a hypothesis to a backbone as TER does (Snover et al., 2006): greedy block shifts, then the fewest edits."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

_LONGEST_BLOCK = 10  # these three limits are those of sacreBLEU's TER
_FURTHEST = 50
_MOST_TRIES = 1000


class Alignment(NamedTuple):
    placed: list[str | None]  # for each word of the backbone, the hypothesis's word there, if any
    inserted: list[list[str]]  # the words before each word of the backbone, and last those after it
    shifts: int


def align(words: Sequence[str], backbone: Sequence[str]) -> Alignment:
    """Every word of the hypothesis is either placed or inserted."""
    words, shifts = _shifted(list(words), list(backbone))
    alignment = Alignment([None] * len(backbone), [[] for _ in range(len(backbone) + 1)], shifts)
    for kind, start, stop, first, last in Levenshtein.opcodes(words, backbone).as_list():
        if kind == "delete":
            alignment.inserted[first] += words[start:stop]
        elif kind != "insert":
            alignment.placed[first:last] = words[start:stop]
    return alignment


def _shifted(words: list[str], backbone: list[str]) -> tuple[list[str], int]:
    """Make the shift that saves the most edits, the longest of equals, for as long as one saves any."""
    tries, made = _MOST_TRIES, 0
    while shifts := list(islice(_shifts(words, backbone), tries)):
        tries -= len(shifts)
        distance, _, best = min((Levenshtein.distance(moved, backbone), -size, moved) for size, moved in shifts)
        if distance >= Levenshtein.distance(words, backbone):
            break
        words, made = best, made + 1
    return words, made


def _shifts(words: list[str], backbone: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Move each block that holds a wrong word to where the backbone has it and lacks a match. Yield its size too."""
    wrong, unmatched = set(range(len(words))), set(range(len(backbone)))
    places = [0] * (len(backbone) + 1)  # where in the hypothesis each position of the backbone begins
    for kind, start, stop, first, last in Levenshtein.opcodes(words, backbone).as_list():
        places[first + 1 : last + 1] = [min(start + step, stop) for step in range(1, last - first + 1)]
        if kind == "equal":
            wrong.difference_update(range(start, stop))
            unmatched.difference_update(range(first, last))
    for start, first, size in _common_blocks(words, backbone) if wrong and unmatched else ():
        stop = start + size
        if wrong.isdisjoint(range(start, stop)) or unmatched.isdisjoint(range(first, first + size)):
            continue
        rest = words[:start] + words[stop:]
        for place in dict.fromkeys(places[first : first + size + 1]):
            if not start <= place <= stop:
                at = place if place < start else place - size
                yield size, rest[:at] + words[start:stop] + rest[at:]


def _common_blocks(words: list[str], backbone: list[str]) -> Iterator[tuple[int, int, int]]:
    """The start in each text, and the size."""
    for start, word in enumerate(words):
        for first in range(max(0, start - _FURTHEST), min(len(backbone), start + _FURTHEST + 1)):
            if backbone[first] == word:
                for size in range(1, 1 + min(_LONGEST_BLOCK, len(words) - start, len(backbone) - first)):
                    if words[start + size - 1] != backbone[first + size - 1]:
                        break
                    yield start, first, size
