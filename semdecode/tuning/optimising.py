"""Fitting weights to n-best lists that are already there, and cross-validating that."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from semdecode.evaluation.bleu import COUNTS
from semdecode.tuning.mert import EFFORT, mert
from semdecode.tuning.mira import mira
from semdecode.tuning.options import TuningOptions
from semdecode.tuning.pool import Pool, Vector

FOLDS = 3
BLOCK = 20  # neighbours often come from one document, so they stay together


def optimise(
    pool: Pool,
    weights: Vector,
    tuneable: NDArray[np.bool_],
    options: TuningOptions,
    brief: bool = False,
    rng: np.random.Generator | None = None,
) -> Vector:
    """If `brief`, MERT makes its least effort even on a small pool, for results that are only measured or shrunk."""
    if not (pool.size and tuneable.any()):
        return weights
    rng = rng or np.random.default_rng(options.seed)
    if options.optimizer == "mira":
        return mira(pool, weights, tuneable, rng)
    return mert(pool, weights, tuneable, rng, options.threads, 0 if brief else EFFORT)


def cross_validated(size: int, pick: Callable[[NDArray[np.bool_]], NDArray[np.int32]]) -> NDArray[np.int32]:
    """The BLEU counts of each sentence under weights that were fitted without it.

    `pick` fits to the sentences that it is told, and returns the counts of all.
    """
    folds = np.arange(size) // min(BLOCK, max(size // FOLDS, 1)) % FOLDS
    counts = np.zeros((size, COUNTS), np.int32)
    for fold in np.unique(folds):
        counts[folds == fold] = pick(folds != fold)[folds == fold]
    return counts
