"""Multiword expressions: collocations of two to four words in the source training text."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from semdecode.text.corpus import Corpus
from semdecode.text.escaping import unescape

LONGEST = 4

_LEAST_COUNT = 5
_LEAST_RATIO = 30.0  # of log-likelihood (Dunning, 1993)
_LEAST_SURPRISE = 20  # times as frequent as by chance, which leaves out pairs of function words
_MOST_TOKENS = 5_000_000
_BREAK = -1


class Multiwords:
    def __init__(self, expressions: Iterable[str]) -> None:
        self._expressions = {tuple(expression.split(" ")) for expression in expressions}
        self._beginnings = {words[:2] for words in self._expressions}

    def lengths(self, tokens: Sequence[str]) -> list[int]:
        """The lengths of the longest matches, from left to right and without overlap."""
        words, found, free = tuple(tokens), [], 0
        for start, pair in enumerate(pairwise(words)):
            if pair in self._beginnings and start >= free:
                for length in range(min(LONGEST, len(words) - start), 1, -1):
                    if words[start : start + length] in self._expressions:
                        found.append(length)
                        free = start + length
                        break
        return found


def find_multiwords(corpus: Corpus) -> list[str]:
    """The n-grams whose last word clings to the words before it, and whose first word to those after it.

    nltk scores them. NumPy counts them, since nltk's finders would take minutes and gigabytes.
    """
    vocabulary = list(corpus.vocabulary)
    words = _sample(corpus, np.array([any(map(str.isalpha, unescape(word))) for word in vocabulary], bool))
    word_counts = np.bincount(words[words != _BREAK], minlength=len(vocabulary))
    found: list[str] = []
    grams, counts = words, word_counts  # the id of the n-gram at each position, and the count of each id
    for length in range(2, LONGEST + 1):
        longer, starts, longer_counts = _frequent_pairs(grams)
        clings = _cling(longer_counts, counts[grams[starts]], word_counts[words[starts + length - 1]], len(words))
        clings &= _cling(longer_counts, word_counts[words[starts]], counts[grams[starts + 1]], len(words))
        found += [" ".join(vocabulary[word] for word in words[at : at + length]) for at in starts[clings]]
        grams, counts = longer, longer_counts
    return found


def _sample(corpus: Corpus, is_word: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Evenly spaced sentences, with a break after each and in place of each mark or number."""
    step = len(corpus.words) // _MOST_TOKENS + 1
    starts, lengths = corpus.offsets[:-1:step], np.diff(corpus.offsets)[::step]
    ends = lengths.cumsum()
    words = corpus.words[np.arange(lengths.sum()) + np.repeat(starts - ends + lengths, lengths)].astype(np.int64)
    return np.insert(np.where(is_word[words], words, _BREAK), ends, _BREAK)


def _frequent_pairs(grams: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Two neighbouring n-grams make an (n + 1)-gram. Gives its id at each position, and a start and count per id."""
    starts = np.flatnonzero((grams[:-1] != _BREAK) & (grams[1:] != _BREAK))
    keys = grams[starts] << 32 | grams[starts + 1]
    _, first, ids, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    frequent = counts >= _LEAST_COUNT
    longer = np.full(len(grams), _BREAK)
    longer[starts] = np.where(frequent, frequent.cumsum() - 1, _BREAK)[ids]
    return longer, starts[first[frequent]], counts[frequent]


def _cling(both: NDArray[np.int64], left: NDArray[np.int64], right: NDArray[np.int64], total: int) -> NDArray[np.bool_]:
    """Which pairs are collocations, given the counts of each pair and of its two parts."""
    from nltk.collocations import BigramAssocMeasures

    clings = both * total >= _LEAST_SURPRISE * left * right
    rows = np.column_stack([both, left, right])[clings].tolist()
    ratios = [BigramAssocMeasures.likelihood_ratio(together, parts, total) for together, *parts in rows]
    clings[clings.copy()] = np.array(ratios) >= _LEAST_RATIO
    return clings
