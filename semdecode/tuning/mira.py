"""K-best batch MIRA (Cherry and Foster, 2012), with the settings of Moses's kbmira."""

import numpy as np
from numpy.typing import NDArray

from semdecode.evaluation.bleu import COUNTS, REFERENCE_LENGTH, bleu
from semdecode.kernels.jit import kernel, routine
from semdecode.tuning.pool import Pool, Vector, score_entries

PASSES = 60
STEP_CAP = 0.01
DECAY = 0.999  # of the background counts, per sentence


def mira(
    pool: Pool, weights: Vector, tuneable: NDArray[np.bool_], rng: np.random.Generator, threads: int = 1
) -> Vector:
    """The averaged weights of the best pass. Each update builds on the last, so more threads are of no use."""
    sentences = np.flatnonzero(np.diff(pool.offsets))
    if not len(sentences):
        return weights
    free = np.flatnonzero(tuneable)
    current, total, background = weights.copy(), np.zeros_like(weights), np.ones(COUNTS)
    averages = []
    for done in range(1, PASSES + 1):
        _learn(pool, rng.permutation(sentences), free, current, total, background, pool.scratch(), np.empty(COUNTS))
        averages.append(np.where(tuneable, total / (done * len(sentences)), weights))
    return max(averages, key=pool.bleu)


@kernel
def _learn(
    pool: Pool,
    sentences: NDArray[np.int64],
    free: NDArray[np.int64],
    weights: Vector,
    total: Vector,
    background: Vector,
    scores: Vector,
    counts: Vector,
) -> None:
    """Update the free weights once per sentence, and add the weights to `total` after each."""
    for sentence in sentences:
        hope, fear, loss = _hope_and_fear(pool, sentence, weights, background, scores, counts)
        norm = 0.0
        for feature in free:
            norm += (pool.features[feature, hope] - pool.features[feature, fear]) ** 2
        step = min(STEP_CAP, loss / norm) if loss > 0 and norm > 0 else 0.0
        for feature in free:
            weights[feature] += step * (pool.features[feature, hope] - pool.features[feature, fear])
            total[feature] += weights[feature]
        for count in range(COUNTS):
            background[count] = DECAY * background[count] + pool.counts[hope, count]


@routine
def _hope_and_fear(
    pool: Pool, sentence: int, weights: Vector, background: Vector, scores: Vector, counts: Vector
) -> tuple[int, int, float]:
    """The best entries by score plus gain and by score minus gain, and by how much the hope's margin falls short.

    An entry's gain is the BLEU of the background with that entry added, scaled to be a number of words.
    """
    hope = fear = start = pool.offsets[sentence]
    most_hoped = most_feared = -np.inf
    hope_fear_score = 0.0
    for entry in range(score_entries(pool, sentence, weights, scores)):
        for count in range(COUNTS):
            counts[count] = background[count] + pool.counts[start + entry, count]
        gain = bleu(counts, 0.0) * counts[REFERENCE_LENGTH]
        if scores[entry] + gain > most_hoped:
            hope, most_hoped, hope_fear_score = start + entry, scores[entry] + gain, scores[entry] - gain
        if scores[entry] - gain > most_feared:
            fear, most_feared = start + entry, scores[entry] - gain
    return hope, fear, most_feared - hope_fear_score
