"""Training samples as linear maps from the landmarks' weights to the samples' outputs."""

import math
from collections.abc import Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from semdecode.speech.learners.ranker import Expansion, Floats, similarities
from semdecode.speech.learners.settings import Settings

TUPLES_PER_LIST = 100  # the paper's cap, which pairs do not need

_MOST_VALUES = 60_000_000  # of the kernel; large sets get fewer landmarks, down to the least
_LEAST_LANDMARKS = 400

Ints = NDArray[np.int64]


class Tuples:
    """Any samples, with their kernel values written out. The last weight is a bias."""

    def __init__(self, points: Floats, tuples: Ints, settings: Settings) -> None:
        rng = np.random.default_rng(settings.seed)
        self._landmarks = points[tuples[rng.permutation(len(tuples))[: _landmark_count(len(tuples), settings)]].T]
        self._values = np.ones((len(tuples), self._landmarks.shape[1] + 1), np.float32)
        self.gram = np.eye(self._values.shape[1])
        self.gram[:-1, :-1] = 1
        for at, factor in enumerate(_factors(points, self._landmarks, settings)):
            self._values[:, :-1] *= factor[tuples[:, at]]
            self.gram[:-1, :-1] *= similarities(self._landmarks[at], self._landmarks, settings.gamma)[at]

    def outputs(self, weights: Floats) -> Floats:
        return self._values @ weights

    def gradient(self, slopes: Floats) -> Floats:
        return slopes @ self._values

    def expansion(self, weights: Floats) -> Expansion:
        return Expansion(self._landmarks, weights[:-1], float(weights[-1]))


class Pairs:
    """Every ordered pair of each list, for the memory of its hypotheses alone.

    Swapping a pair negates its target, so each landmark comes with its mirror image at the opposite weight. The lists
    must be sorted by size; the samples are then the cells of their square matrices in order, diagonals included.
    """

    def __init__(self, points: Floats, labels: Sequence[Floats], settings: Settings) -> None:
        sizes = np.array([len(each) for each in labels])
        self._landmarks = points[_unequal_pairs(labels, settings).T]
        first, crossed = similarities(self._landmarks[0], self._landmarks, settings.gamma)
        _, second = similarities(self._landmarks[1], self._landmarks, settings.gamma)
        self.gram = 2 * (first * second - crossed * crossed.T)
        distinct, counts = np.unique(sizes, return_counts=True)
        parts = np.split(_factors(points, self._landmarks, settings), (distinct * counts).cumsum()[:-1], axis=1)
        self._groups = [
            part.reshape(2, count, size, -1) for part, count, size in zip(parts, counts, distinct, strict=True)
        ]
        self._cuts = (distinct**2 * counts).cumsum()[:-1]

    def outputs(self, weights: Floats) -> Floats:
        squares = ((first * weights) @ second.transpose(0, 2, 1) for first, second in self._groups)
        return np.concatenate([(square - square.transpose(0, 2, 1)).ravel() for square in squares])

    def gradient(self, slopes: Floats) -> Floats:
        total = np.zeros(len(self.gram))
        for (first, second), part in zip(self._groups, np.split(slopes, self._cuts), strict=True):
            square = part.reshape(len(first), first.shape[1], -1)
            total += np.einsum("lkm,lkm->m", first, (square - square.transpose(0, 2, 1)) @ second)
        return total

    def expansion(self, weights: Floats) -> Expansion:
        return Expansion(np.hstack((self._landmarks, self._landmarks[::-1])), np.append(weights, -weights), 0.0)


def sampled_tuples(sizes: Sequence[int], arity: int, seed: int) -> Ints:
    """Ordered tuples of distinct rows of one list: all of them, or a sample where they exceed the cap."""
    rng = np.random.default_rng(seed)
    tuples = []
    for start, size in zip(np.cumsum(sizes) - sizes, sizes, strict=True):
        if math.perm(size, arity) <= TUPLES_PER_LIST:
            tuples.append(start + np.array(list(permutations(range(size), arity))))
        else:
            tuples.append(start + rng.random((TUPLES_PER_LIST, size)).argsort()[:, :arity])
    return np.vstack(tuples)


def _landmark_count(rows: int, settings: Settings) -> int:
    return min(settings.landmarks, max(_MOST_VALUES // max(rows, 1), _LEAST_LANDMARKS))


def _factors(points: Floats, landmarks: Floats, settings: Settings) -> Floats:
    return similarities(points.astype(np.float32), landmarks.astype(np.float32), settings.gamma)


def _unequal_pairs(labels: Sequence[Floats], settings: Settings) -> Ints:
    """Pairs of rows with different labels, from as many lists as can be."""
    rng = np.random.default_rng(settings.seed)
    starts = np.cumsum([0, *map(len, labels)])
    varied = rng.permutation([at for at, each in enumerate(labels) if np.ptp(each)])
    pairs = set()
    for at in np.resize(varied, _landmark_count(2 * int(starts[-1]), settings)):
        first = rng.integers(len(labels[at]))
        second = rng.choice(np.flatnonzero(labels[at] != labels[at][first]))
        pairs.add((starts[at] + min(first, second), starts[at] + max(first, second)))
    return np.array(sorted(pairs))
