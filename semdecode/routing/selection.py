"""Judging a way to route by cross-validation.

`margins` has a row for each path but the first, of held-out predictions of how much better than the first it does.
"""

from dataclasses import dataclass

import numpy as np

from semdecode.evaluation.bleu import corpus_bleu
from semdecode.evaluation.significance import LEVEL, paired_bootstrap
from semdecode.routing.comparison import Choices, Counts, routed_bleu, routed_counts
from semdecode.routing.fitting import FOLDS, Floats, Rows

_QUANTILES = np.linspace(0.05, 0.95, 19)


@dataclass(frozen=True)
class Trial:
    threshold: float
    choices: Choices
    gain: float  # in corpus BLEU, over the first path
    p: float


def try_margins(counts: Counts, margins: Floats, folds: Rows, tuned: bool, seed: int) -> Trial:
    """Route at a threshold of 0, or at a `tuned` one. Each fold is then routed at the threshold of the others."""
    choices = _choose(margins, 0.0)
    if tuned:
        for inside in (folds == fold for fold in range(FOLDS)):
            choices[inside] = _choose(margins[:, inside], _tune(counts[:, ~inside], margins[:, ~inside]))
    test = paired_bootstrap(counts[0], routed_counts(counts, choices), corpus_bleu, seed=seed)
    return Trial(_tune(counts, margins) if tuned else 0.0, choices, 100 * test.difference, test.p)


def best_proven(trials: dict[str, Trial]) -> str | None:
    """The greatest gain among those that stay significant when the number of trials is allowed for (Bonferroni)."""
    proven = [name for name, trial in trials.items() if trial.gain > 0 and trial.p < LEVEL / len(trials)]
    return max(proven, key=lambda name: trials[name].gain, default=None)


def _choose(margins: Floats, threshold: float) -> Choices:
    return np.where(margins.max(axis=0) > threshold, 1 + margins.argmax(axis=0), 0)


def _tune(counts: Counts, margins: Floats) -> float:
    """Of thresholds that do equally well, the highest, which leaves the first path least often."""
    thresholds = sorted([0.0, *np.quantile(margins.max(axis=0), _QUANTILES).tolist()], reverse=True)
    return float(max(thresholds, key=lambda threshold: routed_bleu(counts, _choose(margins, threshold))))
