"""Many tokenised sentences at once, so that a feature is a few array operations however many there are."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semdecode.lm.probing import ProbingModel
from semdecode.lm.query import score_corpus
from semdecode.text.corpus import Corpus
from semdecode.text.escaping import unescape

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_MULTIPLIER = 0x9E3779B97F4A7C15 - 2**64
_LOWEST_LOG10 = -20.0  # of a word, which keeps perplexities finite


class Sentences:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.lengths = np.diff(corpus.offsets)
        self.owners = np.repeat(np.arange(len(corpus)), self.lengths)  # the sentence of each token
        self.hashes = corpus.vocabulary.hashes[corpus.words]

    @cached_property
    def spellings(self) -> list[str]:
        """Of the vocabulary, unescaped."""
        return [unescape(word) for word in self.corpus.vocabulary]

    def total(self, values: ArrayLike, owners: Ints | None = None) -> Floats:
        """For each sentence, the sum of a value for each token, or for each item that has one of these `owners`."""
        weights = np.asarray(values, np.float64)
        return np.bincount(self.owners if owners is None else owners, weights, len(self.corpus)).astype(np.float64)

    def share(self, values: ArrayLike, owners: Ints | None = None) -> Floats:
        """Their mean."""
        return ratio(self.total(values, owners), self.total(np.ones_like(values), owners))

    def each(self, measure: Callable[[str], float]) -> NDArray[Any]:
        """The measure of each token, taken once for each word."""
        return np.array([measure(word) for word in self.spellings])[self.corpus.words]

    def ngrams(self, order: int) -> tuple[Ints, Ints]:
        """The key of each n-gram, which is never negative, and its sentence."""
        size = max(len(self.hashes) - order + 1, 0)
        keys = np.zeros(size, np.int64)
        for at in range(order):
            keys = (keys ^ (keys >> 29) ^ self.hashes[at : at + size]) * _MULTIPLIER
        inside = self.owners[:size] == self.owners[order - 1 :]
        return keys[inside] & (2**63 - 1), self.owners[:size][inside]

    def distinct_ngrams(self, order: int) -> tuple[Ints, Ints]:
        keys, owners = self.ngrams(order)
        _, first = np.unique(keys + owners * _MULTIPLIER, return_index=True)
        return keys[first], owners[first]

    def fluency(self, lm: ProbingModel) -> list[Floats]:
        """The natural log of the probability, the perplexity, and the perplexity without </s>."""
        logs = np.maximum(score_corpus(lm, self.corpus)[0], _LOWEST_LOG10) * math.log(10)
        ends = self.corpus.offsets[1:] + np.arange(len(self.corpus))
        words = self.total(np.delete(logs, ends))
        whole = words + logs[ends]
        return [whole, np.exp(-whole / (self.lengths + 1)), np.exp(-ratio(words, self.lengths))]


def ratio(numerators: NDArray[Any], denominators: NDArray[Any]) -> Floats:
    """With x / 0 = 0."""
    quotients = np.zeros(len(numerators))
    np.divide(numerators, denominators, out=quotients, where=denominators != 0)
    return quotients
