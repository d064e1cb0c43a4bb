"""The n-best entries that an optimiser chooses among."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from semdecode.evaluation.bleu import corpus_bleu
from semdecode.kernels.jit import kernel, routine

Vector: TypeAlias = NDArray[np.float64]


class Pool(NamedTuple):
    """The entries of sentence i are offsets[i] to offsets[i + 1] - 1. A sentence may have none."""

    features: NDArray[np.float32]  # a row per feature value and a column per entry, so that scoring is vectorised
    counts: NDArray[np.int32]  # a row of BLEU counts per entry
    offsets: NDArray[np.int64]

    @classmethod
    def of(cls, lists: Iterable[tuple[NDArray[np.floating], NDArray[np.int32]]]) -> "Pool":
        """Gather the features and the counts of each sentence, both with a row per entry, leaving out repeats."""
        features, counts = zip(*(_distinct(*entries) for entries in lists), strict=True)
        offsets = np.cumsum([0, *map(len, counts)], dtype=np.int64)
        columns = np.empty((features[0].shape[1], offsets[-1]), np.float32)
        np.concatenate(features, out=columns.T)
        return cls(columns, np.concatenate(counts), offsets)

    def merged(self, other: "Pool") -> "Pool":
        """The entries of two pools for the same sentences."""
        return Pool.of(
            (np.concatenate([ours[0], theirs[0]]), np.concatenate([ours[1], theirs[1]]))
            for ours, theirs in zip(self.lists(), other.lists(), strict=True)
        )

    def lists(self) -> list[tuple[NDArray[np.float32], NDArray[np.int32]]]:
        """The inverse of `of`."""
        return [(self.features[:, start:stop].T, self.counts[start:stop]) for start, stop in pairwise(self.offsets)]

    @property
    def size(self) -> int:
        return len(self.counts)

    def scratch(self) -> Vector:
        """Room for a number per entry of any one sentence."""
        return np.empty(np.diff(self.offsets).max())

    def bleu(self, weights: Vector) -> float:
        """The corpus BLEU of the entries that the weights prefer. A tie goes to the earlier entry."""
        return corpus_bleu(self.chosen_counts(weights))

    def chosen_counts(self, weights: Vector) -> NDArray[np.int32]:
        """For each sentence, those of the entry that the weights prefer; zeros if it has none."""
        chosen = np.empty(len(self.offsets) - 1, np.int64)
        _choose(self, weights, self.scratch(), chosen)
        counts = np.zeros((len(chosen), self.counts.shape[1]), np.int32)
        counts[chosen >= 0] = self.counts[chosen[chosen >= 0]]
        return counts

    def select(self, sentences: NDArray[np.bool_]) -> "Pool":
        sizes = np.diff(self.offsets)
        entries = np.repeat(sentences, sizes)
        return Pool(
            self.features.compress(entries, axis=1), self.counts[entries], np.append(0, sizes[sentences].cumsum())
        )


def _distinct(
    features: NDArray[np.floating], counts: NDArray[np.int32]
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """The first of all entries with the same features and counts, which no optimiser could tell apart."""
    values = features.astype(np.float32, order="C")
    rows = np.hstack([values.view(np.int32), counts])
    first = np.sort(np.unique(rows.view(f"V{rows.itemsize * rows.shape[1]}"), return_index=True)[1])
    return values[first], counts[first]


@routine
def score_entries(pool: Pool, sentence: int, weights: Vector, scores: Vector) -> int:
    """Put the model scores of a sentence's entries at the start of `scores`, and return how many there are."""
    start, stop = pool.offsets[sentence], pool.offsets[sentence + 1]
    for entry in range(stop - start):
        scores[entry] = 0.0
    for feature in range(len(weights)):
        weight, values = weights[feature], pool.features[feature, start:stop]
        if weight != 0:
            for entry in range(len(values)):
                scores[entry] += weight * values[entry]
    return int(stop - start)


@kernel
def _choose(pool: Pool, weights: Vector, scores: Vector, chosen: NDArray[np.int64]) -> None:
    for sentence in range(len(chosen)):
        chosen[sentence], best = -1, -np.inf
        for entry in range(score_entries(pool, sentence, weights, scores)):
            if scores[entry] > best:
                chosen[sentence], best = pool.offsets[sentence] + entry, scores[entry]
