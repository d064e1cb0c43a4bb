"""BLEU (Papineni et al., 2002) on tokens as they are given, from 0 to 1: first counts, then a score from their sum.

A row of counts is laid out as in Moses: the matches and the total of 1-grams, those of 2-, 3- and 4-grams, and last the
length of the closest reference.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.hashing import EMPTY_KEY, extend_key, hash_word
from semdecode.kernels.intrinsics import shift_right
from semdecode.kernels.jit import inline, kernel, routine

ORDER = 4
LENGTH = 1
REFERENCE_LENGTH = 2 * ORDER
COUNTS = 2 * ORDER + 1

# The columns of the hash table of reference n-grams. _SEEN counts occurrences in the text numbered _TEXT.
_KEY, _ALLOWED, _TEXT, _SEEN = range(4)


def count_matches(translations: Sequence[str], references: Sequence[str]) -> NDArray[np.int32]:
    """A row of counts for each translation of one sentence. Texts are single lines of words between blanks or tabs."""
    text = "\n".join([*references, *translations, ""]).encode(errors="surrogatepass")
    if not references or text.count(b"\n") != len(references) + len(translations):
        raise ValueError("BLEU takes at least one reference, and texts without line ends")
    most_words = sum(len(reference) // 2 + 1 for reference in references)
    table = np.zeros((1 << (ORDER * most_words).bit_length(), 4), np.int64)
    counts = np.zeros((len(references) + len(translations), COUNTS), np.int32)
    _count(np.frombuffer(text, np.uint8), len(references), table, np.empty(ORDER, np.int64), counts)
    return counts[len(references) :]


def corpus_bleu(counts: NDArray[Any]) -> float:
    """The score of a corpus with one row of counts per sentence."""
    return bleu(counts.sum(axis=0, dtype=np.float64), 0.0)


def sentence_bleu(counts: NDArray[np.int32]) -> NDArray[np.float64]:
    """The score of each row alone, smoothed by adding one to the counts of 2-grams and up (Lin and Och, 2004)."""
    scores = np.empty(len(counts))
    _score_rows(counts, scores)
    return scores


@routine
def bleu(counts: NDArray[Any], added: float) -> float:
    """The score of one row, with `added` more matches of each order above 1. Kernels may call it.

    As in sacreBLEU, the orders without a match get half a match, a quarter and so on.
    """
    if counts[0] <= 0:
        return 0.0
    precisions = counts[0] / counts[LENGTH]
    least = 1.0
    for order in range(1, ORDER):
        matches, total = counts[2 * order] + added, counts[2 * order + 1] + added
        if total <= 0:
            return 0.0
        if matches <= 0:
            least /= 2
            matches = least
        precisions *= matches / total
    return math.exp(math.log(precisions) / ORDER + min(0.0, 1 - counts[REFERENCE_LENGTH] / counts[LENGTH]))


@kernel
def _score_rows(counts: NDArray[np.int32], scores: NDArray[np.float64]) -> None:
    for row in range(len(counts)):
        scores[row] = bleu(counts[row], 1.0)


@kernel
def _count(
    text: NDArray[np.uint8],
    references: int,
    table: NDArray[np.int64],
    keys: NDArray[np.int64],
    counts: NDArray[np.int32],
) -> None:
    """Fill a row of counts per line. The first lines are the references; keys[n] is the latest (n + 1)-gram."""
    row = start = known = 0
    for at in range(len(text)):
        if text[at] != 32 and text[at] != 10 and text[at] != 9:
            continue
        if at > start:
            for order in range(min(ORDER, counts[row, LENGTH] + 1)):
                counts[row, 2 * order + 1] += 1
            word = hash_word(text, start, at)
            longest = min(ORDER, known + 1)  # an n-gram of a reference extends a shorter one
            known = 0
            for order in range(longest - 1, -1, -1):
                keys[order] = extend_key(keys[order - 1] if order else EMPTY_KEY, word)
                slot = _find(table, keys[order])
                if row < references or table[slot, _ALLOWED]:
                    known = max(known, order + 1)
                    counts[row, 2 * order] += _occur(table, slot, keys[order], row, row < references)
        start = at + 1
        if text[at] == 10:
            counts[row, REFERENCE_LENGTH] = _closest_length(counts, references, counts[row, LENGTH])
            row += 1
            known = 0


@inline
def _find(table: NDArray[np.int64], key: int) -> int:
    """The slot that holds the key, or else a free one."""
    slot = shift_right(key, 32) & (len(table) - 1)
    while table[slot, _ALLOWED] and table[slot, _KEY] != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@inline
def _occur(table: NDArray[np.int64], slot: int, key: int, text: int, is_reference: bool) -> bool:
    """Count one occurrence of an n-gram, and tell whether some reference has as many."""
    seen = table[slot, _SEEN] + 1 if table[slot, _TEXT] == text else 1
    table[slot, _TEXT] = text
    table[slot, _SEEN] = seen
    if is_reference:
        table[slot, _KEY] = key
        table[slot, _ALLOWED] = max(table[slot, _ALLOWED], seen)
    return bool(seen <= table[slot, _ALLOWED])


@inline
def _closest_length(counts: NDArray[np.int32], references: int, length: int) -> int:
    """Of two that are equally close, the shorter."""
    closest: int = counts[0, LENGTH]
    for row in range(1, references):
        other = counts[row, LENGTH]
        if abs(other - length) < abs(closest - length) + (other < closest):
            closest = other
    return closest
