"""How two systems compare sentence by sentence, and how well the router chose between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from semdecode.evaluation.bleu import count_matches, sentence_bleu
from semdecode.evaluation.results import Evaluation
from semdecode.evaluation.words import split_words
from semdecode.folder.manifest import PATHS


def sentence_scores(evaluation: Evaluation) -> NDArray[np.float64]:
    """Smoothed BLEU from 0 to 100, as [sentence, system]."""

    def tokenized(lines: Sequence[str]) -> list[str]:
        return [" ".join(split_words(line, evaluation.setting.lowercase)) for line in lines]

    outputs = zip(*(result.lines for result in evaluation.results), strict=True)
    sentences = zip(outputs, evaluation.setting.references, strict=True)
    return 100 * np.array([sentence_bleu(count_matches(*map(tokenized, sentence))) for sentence in sentences])


@dataclass(frozen=True)
class Contrast:
    first: str
    second: str
    gaps: NDArray[np.float64]  # the first's sentence BLEU minus the second's
    chose_first: NDArray[np.bool_] | None  # None without a router

    @property
    def shares(self) -> list[float]:
        """Of the sentences that the first wins, that tie, and that the second wins."""
        return [float(np.mean(np.sign(self.gaps) == sign)) for sign in (1, 0, -1)]

    @property
    def accuracies(self) -> tuple[float, float] | None:
        """Where the two differ: how often the router takes the better, and how often the best fixed choice does."""
        differs = self.gaps != 0
        if self.chose_first is None or not differs.any():
            return None
        first_wins = self.gaps[differs] > 0
        fixed = float(first_wins.mean())
        return float(np.mean(first_wins == self.chose_first[differs])), max(fixed, 1 - fixed)


def find_contrast(names: Sequence[str], scores: NDArray[np.float64], paths: Sequence[str] | None) -> Contrast | None:
    """Between the systems named after the two paths, or else the first two."""
    if len(names) < 2:
        return None
    has_paths = set(PATHS) <= set(names)
    first, second = PATHS if has_paths else names[:2]
    gaps = scores[:, names.index(first)] - scores[:, names.index(second)]
    return Contrast(first, second, gaps, np.array(paths) == first if paths and has_paths else None)
