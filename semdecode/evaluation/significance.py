"""The paired bootstrap test (Koehn, 2004), for any metric that is a function of summed counts."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

DRAWS = 1000
LEVEL = 0.05  # a p below this is called significant


class Comparison(NamedTuple):
    difference: float  # the candidate's score minus the baseline's, on all sentences
    p: float  # one-sided: small if the candidate is better, near 1 if it is worse or the same
    low: float  # the 95% interval of the difference
    high: float


def paired_bootstrap(
    baseline: NDArray[Any],
    candidate: NDArray[Any],
    score: Callable[[NDArray[Any]], float],
    *,
    higher_is_better: bool = True,
    draws: int = DRAWS,
    seed: int = 0,
) -> Comparison:
    """Compare two systems, each given as a row of counts per sentence, in the units of `score`.

    `score` takes such rows and depends only on their sum, as `bleu.corpus_bleu` and `Meteor.corpus_score` do. Each draw
    takes the same sentences from both systems, with replacement; p is (1 + draws not won) / (1 + draws).
    """
    if baseline.shape != candidate.shape or not len(baseline):
        raise ValueError(f"expected counts of the same sentences, not shapes {baseline.shape} and {candidate.shape}")
    random = np.random.default_rng(seed)
    sentences = len(baseline)
    first, second = baseline.astype(np.float64), candidate.astype(np.float64)
    differences = np.empty(draws)
    for draw in range(draws):
        times = np.bincount(random.integers(sentences, size=sentences), minlength=sentences)[None].astype(np.float64)
        differences[draw] = score(times @ second) - score(times @ first)
    wins = int(np.count_nonzero(differences > 0 if higher_is_better else differences < 0))
    low, high = np.percentile(differences, [2.5, 97.5]).tolist()
    return Comparison(float(score(candidate) - score(baseline)), (1 + draws - wins) / (1 + draws), low, high)
