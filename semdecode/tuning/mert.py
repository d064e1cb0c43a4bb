"""Minimum error rate training (Och, 2003): hill climbing on corpus BLEU by exact line searches."""

import numpy as np
from numpy.typing import NDArray

from semdecode.parallel import ordered_map
from semdecode.tuning.directions import directions
from semdecode.tuning.line_search import bleu_along
from semdecode.tuning.pool import Pool, Vector

# A small pool has many peaks and is quick to search, so it gets more and longer climbs.
EFFORT = 10_000_000  # entries times climbs times sweeps, within these bounds:
CLIMBS = 4, 20
SWEEPS = 6, 30  # per climb, each through one set of directions
PATIENCE = 6  # sweeps without gain

REACH = 2.0  # the longest step along a direction
RESTART_SPACING = 0.1  # each climb starts this much further from the given weights than the last
NARROWEST = 1e-4  # a narrower plateau would not survive the rounding of weights
NOISE = 0.003  # how much BLEU a mean may lose against the highest peak


def mert(
    pool: Pool,
    weights: Vector,
    tuneable: NDArray[np.bool_],
    rng: np.random.Generator,
    threads: int = 1,
    effort: int = EFFORT,
) -> Vector:
    """Climb from the weights and from random points around them, and average the peaks. Threads change no result."""
    affordable = (effort / max(pool.size, 1)) ** 0.5
    climbs, sweeps = int(np.clip(affordable, *CLIMBS)), int(np.clip(affordable, *SWEEPS))
    generators = rng.spawn(climbs)

    def restart(number: int) -> Vector:
        start = weights
        if number:
            start = start + RESTART_SPACING * number * _random_direction(pool, weights, tuneable, generators[number])
        return _rescaled(pool, _climb(pool, start, tuneable, generators[number], sweeps), weights, tuneable)

    peaks = list(ordered_map(restart, range(climbs), threads))
    return max([weights, np.where(tuneable, _average(pool, peaks), weights)], key=pool.bleu)


def _random_direction(pool: Pool, weights: Vector, tuneable: NDArray[np.bool_], rng: np.random.Generator) -> Vector:
    return [np.zeros_like(weights), *directions(pool, weights, tuneable, rng)][-1]


def _climb(pool: Pool, weights: Vector, tuneable: NDArray[np.bool_], rng: np.random.Generator, sweeps: int) -> Vector:
    """Along each direction in turn, move to the centre of the highest plateau."""
    height, idle = 0.0, 0
    for _ in range(sweeps):
        idle += 1
        for direction in directions(pool, weights, tuneable, rng):
            edges, scores = bleu_along(pool, weights, direction, -REACH, REACH)
            best = np.argmax(np.where(np.diff(edges) > NARROWEST, scores, -1))
            if scores[best] > height:
                height, idle = scores[best], 0
            if scores[best] == height:
                weights = weights + direction * (edges[best] + edges[best + 1]) / 2
        if idle == PATIENCE:
            break
    return weights


def _rescaled(pool: Pool, peak: Vector, given: Vector, tuneable: NDArray[np.bool_]) -> Vector:
    """The peak at the scale of the given weights, to which beam thresholds and fixed weights were set, if no worse."""
    found, wanted = np.abs(peak[tuneable]).sum(), np.abs(given[tuneable]).sum()
    if found == 0 or wanted == 0:
        return peak
    return max([np.where(tuneable, peak * (wanted / found), given), peak], key=pool.bleu)


def _average(pool: Pool, peaks: list[Vector]) -> Vector:
    """The mean of the highest peak and all others that lie on the same hill.

    The exact top fits the noise of the tuning set; a mean does better on other text (Cettolo et al., 2011).
    """
    highest, *others = sorted(peaks, key=pool.bleu, reverse=True)
    kept, floor = [highest], pool.bleu(highest) - NOISE
    for peak in others:
        if pool.bleu(np.mean([*kept, peak], axis=0)) >= floor:
            kept.append(peak)
    mean: Vector = np.mean(kept, axis=0)
    return mean
