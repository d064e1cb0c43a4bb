"""Error rates in percent: of words, of words in any position (Tillmann et al., 1997), and TER.

A row of counts holds the errors against the closest reference and the mean length of the references.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

Errors = Callable[[list[str], list[str]], int]


def word_errors(words: list[str], reference: list[str]) -> int:
    return Levenshtein.distance(words, reference)


def position_independent_errors(words: list[str], reference: list[str]) -> int:
    return max(len(words), len(reference)) - (Counter(words) & Counter(reference)).total()


def count_errors(
    errors: Errors, split: Callable[[str], list[str]], translations: Sequence[str], references: Sequence[str]
) -> NDArray[np.float64]:
    """A row of counts for each translation of one sentence."""
    targets = [split(reference) for reference in references]
    length = sum(map(len, targets)) / len(targets)
    outputs = [split(translation) for translation in translations]
    return np.array([(min(errors(words, target) for target in targets), length) for words in outputs])


def error_rate(counts: NDArray[np.float64]) -> float:
    """The rate of a corpus with one row of counts per sentence. Any word is wrong if the references have none."""
    errors, length = counts.sum(axis=0).tolist()
    return float(100 * (errors / length if length else errors > 0))
