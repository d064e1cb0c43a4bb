"""Where MERT looks.

Features are strongly correlated, and the brevity penalty makes BLEU a narrow ridge, so searches along the axes zigzag.
Here the scores are read as probabilities, as in Galley et al. (2013). Under them, directions are measured by how much
they reorder the likely entries, and the gradient of expected BLEU points along the ridge.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from semdecode.evaluation.bleu import COUNTS, LENGTH, ORDER, REFERENCE_LENGTH
from semdecode.kernels.jit import kernel, routine
from semdecode.tuning.pool import Pool, Vector, score_entries

SHARPNESS = 3.0  # the log of how much likelier a typical sentence's best entry is than its tenth
NEGLIGIBLE = -5.0  # entries that are less likely than the best by this log ratio are left out
RANDOM_DIRECTIONS = 2  # along the ridge; one more may lead anywhere


def directions(pool: Pool, weights: Vector, tuneable: NDArray[np.bool_], rng: np.random.Generator) -> Iterator[Vector]:
    """A few directions: one that changes the output's length, the gradient, then random ones.

    A step of 1 along any of them changes the scores of likely entries about as much as those differ now.
    """
    size = len(weights)
    temperature = _typical_margin(pool, weights) / (SHARPNESS * 2 ** rng.uniform(-0.5, 0.5))
    covariance, totals = np.zeros((size, size + COUNTS)), np.zeros(size + COUNTS)
    _sum_moments(pool, weights / temperature, pool.scratch(), np.empty((2, size + COUNTS)), covariance, totals)

    # In the coordinates of this basis, the features of likely entries are uncorrelated and of unit variance.
    variances, axes = np.linalg.eigh(covariance[:, :size] * np.outer(tuneable, tuneable))
    varying = variances > max(1e-8 * variances[-1], 0)
    basis = tuneable[:, None] * axes[:, varying] / np.sqrt(variances[varying])
    by_feature, by_count = np.hsplit(basis.T @ covariance, [size])

    scaling = by_feature @ weights  # scaling all scores changes no choice
    lengthening = _without(by_count[:, LENGTH] - by_count[:, REFERENCE_LENGTH], scaling)
    gradient = by_count[:, : 2 * ORDER] @ (np.tile([1, -1], ORDER) / (1 + totals[size : size + 2 * ORDER]))
    anywhere, *others = rng.standard_normal((1 + RANDOM_DIRECTIONS, len(scaling)))
    along_ridge = [_without(_without(direction, scaling), lengthening) for direction in (gradient, *others)]
    spread = math.sqrt(abs(weights @ covariance[:, :size] @ weights)) or 1.0
    for direction in (lengthening, *along_ridge, anywhere):
        if (norm := np.linalg.norm(direction)) > 1e-12:
            yield basis @ direction * (spread / norm)


def _without(vector: Vector, other: Vector) -> Vector:
    norm = float(other @ other)
    return vector - other * (vector @ other / norm) if norm > 0 else vector


def _typical_margin(pool: Pool, weights: Vector) -> float:
    """By how much the best entry beats the tenth, in a sample of the sentences."""
    margins = []
    for start, stop in list(pairwise(pool.offsets.tolist()))[:: 1 + len(pool.offsets) // 200]:
        best = np.sort(weights @ pool.features[:, start:stop])[-10:]
        if len(best) and best[-1] > best[0]:
            margins.append(best[-1] - best[0])
    return float(np.median(margins)) if margins else 1.0


@kernel
def _sum_moments(pool: Pool, weights: Vector, scores: Vector, work: Vector, covariance: Vector, totals: Vector) -> None:
    """Sum over sentences the means of an entry's features and counts, and their covariances with its features."""
    features, values, mean = len(weights), work[0], work[1]
    for sentence in range(len(pool.offsets) - 1):
        start, size = pool.offsets[sentence], score_entries(pool, sentence, weights, scores)
        mass = _exponentiate(scores, size)
        for column in range(len(mean)):
            mean[column] = 0.0
        for entry in range(size):
            if scores[entry] == 0:
                continue
            for feature in range(features):  # measured from one entry, a constant feature has no variance at all
                values[feature] = pool.features[feature, start + entry] - pool.features[feature, start]
            for count in range(COUNTS):
                values[features + count] = pool.counts[start + entry, count]
            _add_moments(values, scores[entry] / mass, covariance, mean)
        _add_moments(mean, -1.0, covariance, values)
        for column in range(len(mean)):
            totals[column] += mean[column]


@routine
def _exponentiate(scores: Vector, size: int) -> float:
    """Turn scores into probabilities, all but the division by their sum, which is returned."""
    best, mass = -np.inf, 0.0
    for entry in range(size):
        best = max(best, scores[entry])
    for entry in range(size):
        scores[entry] = math.exp(scores[entry] - best) if scores[entry] - best > NEGLIGIBLE else 0.0
        mass += scores[entry]
    return mass


@routine
def _add_moments(values: Vector, weight: float, products: Vector, sums: Vector) -> None:
    for row in range(len(products)):
        factor = weight * values[row]
        for column in range(len(values)):
            products[row, column] += factor * values[column]
    for column in range(len(values)):
        sums[column] += weight * values[column]
