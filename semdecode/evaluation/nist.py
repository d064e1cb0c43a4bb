"""The NIST score (Doddington, 2002), as mteval-v13a.pl computes it.

A row of counts holds the matched information of each order, the translation's n-grams of each order, and the mean
length of the references.
"""

import math
import string
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from semdecode.evaluation.words import split_words

_ORDER = 5
_BREVITY = math.log(0.5) / math.log(1.5) ** 2  # two thirds of the length get half the score
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)

_Ngram = tuple[str, ...]


class Nist:
    """The information of each n-gram in a test set, given as the references of each sentence.

    As in the script, `lowercase` changes only the letters A to Z.
    """

    def __init__(self, references: Sequence[Sequence[str]], lowercase: bool = False) -> None:
        self._lowercase = lowercase
        self._counts: Counter[_Ngram] = Counter()
        for texts in references:
            for words in map(self._words, texts):
                self._counts.update(_ngrams(words))
                self._counts[()] += len(words)

    def count(self, translations: Sequence[str], references: Sequence[str]) -> NDArray[np.float64]:
        """A row of counts for each translation of one of the test set's sentences."""
        targets = [self._words(reference) for reference in references]
        allowed: Counter[_Ngram] = Counter()
        for target in targets:
            allowed |= Counter(_ngrams(target))
        length = sum(map(len, targets)) / len(targets)
        rows = []
        for words in map(self._words, translations):
            information = [0.0] * _ORDER
            for ngram, matches in (Counter(_ngrams(words)) & allowed).items():
                information[len(ngram) - 1] += matches * self._information(ngram)
            rows.append([*information, *(max(0, len(words) - order) for order in range(_ORDER)), length])
        return np.array(rows)

    def _information(self, ngram: _Ngram) -> float:
        context = () if ngram[:-1] == ("0",) else ngram[:-1]  # the script takes "0" for no context, as Perl does
        return math.log2(self._counts[context] / self._counts[ngram])

    def _words(self, line: str) -> list[str]:
        return split_words(line.translate(_ASCII_LOWER) if self._lowercase else line)


def corpus_nist(counts: NDArray[np.float64]) -> float:
    """The score of a corpus with one row of counts per sentence."""
    total = counts.sum(axis=0)
    information, ngrams, reference_length = total[:_ORDER], total[_ORDER:-1], total[-1]
    if not information.any():
        return 0.0
    penalty = math.exp(_BREVITY * math.log(min(1.0, ngrams[0] / reference_length)) ** 2)
    return float((information / np.maximum(ngrams, 1)).sum() * penalty)


def _ngrams(words: list[str]) -> list[_Ngram]:
    tails = [words[start:] for start in range(_ORDER)]
    return [ngram for order in range(1, _ORDER + 1) for ngram in zip(*tails[:order], strict=False)]
