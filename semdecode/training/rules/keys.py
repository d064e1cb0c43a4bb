"""64-bit keys for rules, which are found in a few steps each and without spelling the rules out.

A side's key is folded over the keys of its stretches: the runs of words, perhaps empty, before, between and after gaps.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from semdecode.decoder.tables.index import find_slot
from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.jit import inline, kernel
from semdecode.training.rules.extraction import Occurrences
from semdecode.training.rules.gaps import FIRST_GAP, NO_GAP, SECOND_GAP, WHOLE, are_swapped
from semdecode.training.spans import SENTENCE, SOURCE_START, TARGET_START

_SLOTS_PER_KEY = 4


class RuleKeys(NamedTuple):
    """For each occurrence."""

    sources: NDArray[np.int64]
    targets: NDArray[np.int64]
    rules: NDArray[np.int64]

    @classmethod
    def of(cls, found: Occurrences) -> Self:
        stretches = []
        for words in (found.batch.source_words, found.batch.target_words):
            stretches.append(np.empty((len(words) + 1, found.limits.max_span + 1), np.int64))
            _hash_stretches(words, stretches[-1])
        keys = np.empty((3, len(found.rules)), np.int64)
        _hash_rules(found.pairs, found.rules, stretches[0], stretches[1], keys)
        return cls(*keys)


def side_keys(sides: NDArray[np.int32], gap: int) -> NDArray[np.int64]:
    """The keys of sides that are spelled out, in rows of words padded with -1."""
    keys = np.empty(len(sides), np.int64)
    _hash_sides(sides, gap, keys)
    return keys


def sentence_counts(found: Occurrences, keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """For the first occurrence in a sentence of a rule, its count in that sentence. For all others, 0."""
    sentences = found.pairs[:, SENTENCE].take(found.rules[:, WHOLE])
    starts = sentences.searchsorted(np.arange(len(found.batch.target_offsets)))
    counts = found.counts.copy()
    _add_repeats(keys, starts, np.empty(_SLOTS_PER_KEY * 2 * np.diff(starts).max(), np.int64), counts)
    return counts


def merged(found: Occurrences) -> Occurrences:
    """Add up the occurrences that differ only in how far their outer gaps reach, which most do."""
    source, target = (np.arange(len(words), dtype=np.int32) for words in found.batch[:2])
    by_position = found._replace(batch=found.batch._replace(source_words=source, target_words=target))
    counts = sentence_counts(found, RuleKeys.of(by_position).rules)
    return found._replace(counts=counts).select(counts > 0)


@kernel
def _hash_stretches(words: NDArray[np.int32], stretches: NDArray[np.int64]) -> None:
    """By start and length."""
    for start in range(len(stretches)):
        stretches[start, 0] = EMPTY_KEY
        for length in range(min(stretches.shape[1] - 1, len(words) - start)):
            stretches[start, length + 1] = extend_key(stretches[start, length], words[start + length])


@kernel
def _hash_rules(
    pairs: NDArray[np.int64],
    rules: NDArray[np.int32],
    sources: NDArray[np.int64],
    targets: NDArray[np.int64],
    keys: NDArray[np.int64],
) -> None:
    for rule in range(len(rules)):
        whole, first, second = rules[rule, WHOLE], rules[rule, FIRST_GAP], rules[rule, SECOND_GAP]
        is_swapped = are_swapped(pairs, first, second)
        left, right = (second, first) if is_swapped else (first, second)
        keys[0, rule] = source = _hash_side(pairs, whole, left, right, SOURCE_START, sources)
        keys[1, rule] = target = _hash_side(pairs, whole, first, second, TARGET_START, targets)
        keys[2, rule] = extend_key(extend_key(source, is_swapped), target)


@inline
def _hash_side(
    pairs: NDArray[np.int64], whole: int, left: int, right: int, column: int, stretches: NDArray[np.int64]
) -> int:
    key, start = EMPTY_KEY, pairs[whole, column]
    for gap in (left, right):
        if gap != NO_GAP:
            key = extend_key(key, stretches[start, pairs[gap, column] - start])
            start = pairs[gap, column + 1]
    return extend_key(key, stretches[start, pairs[whole, column + 1] - start])


@kernel
def _hash_sides(sides: NDArray[np.int32], gap: int, keys: NDArray[np.int64]) -> None:
    for row in range(len(sides)):
        key = stretch = EMPTY_KEY
        for at in range(sides.shape[1]):
            if sides[row, at] == gap:
                key, stretch = extend_key(key, stretch), EMPTY_KEY
            elif sides[row, at] >= 0:
                stretch = extend_key(stretch, sides[row, at])
        keys[row] = extend_key(key, stretch)


@kernel
def _add_repeats(
    keys: NDArray[np.int64], starts: NDArray[np.int64], index: NDArray[np.int64], counts: NDArray[np.int64]
) -> None:
    """Within each sentence, move the counts of equal keys to the first of them."""
    for sentence in range(len(starts) - 1):
        slots = _SLOTS_PER_KEY * (starts[sentence + 1] - starts[sentence])
        for slot in range(slots):
            index[2 * slot] = 0
        for rule in range(starts[sentence], starts[sentence + 1]):
            slot = find_slot(index, slots, keys[rule])
            first = index[2 * slot + 1] if index[2 * slot] else rule
            index[2 * slot], index[2 * slot + 1] = keys[rule], first
            count, counts[rule] = counts[rule], 0
            counts[first] += count
