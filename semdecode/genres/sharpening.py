"""From LDA's topics to clusters in which each document has one genre, and from many clusters to few."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from semdecode.genres.bags import Bags
from semdecode.genres.topics import END, Topics

STEPS = 15
SMOOTHING = 0.15  # the share of a cluster's word distribution that is the whole text's


def sharpen(documents: Bags, clusters: NDArray[np.int64]) -> NDArray[np.int64]:
    """Hard EM for a mixture over all words. Clusters that lose all their documents vanish.

    A document is left out of its own cluster when that is scored, or its rare words would hold it there.
    """
    bags = documents.counts
    owners = np.repeat(np.arange(bags.shape[0]), np.diff(bags.indptr))
    lengths, sentences = bags.sum(axis=1), bags[:, [documents.words[END]]].toarray().ravel()
    for _ in range(STEPS):
        counts = documents.by_cluster(clusters)
        background = SMOOTHING * counts.sum(axis=1) / counts.sum()
        sizes = counts.sum(axis=0)
        scores = bags @ np.log(_word_probs(counts))
        others = np.maximum(sizes[clusters] - lengths, 1)[owners]
        own = (1 - SMOOTHING) * (counts[bags.indices, clusters[owners]] - bags.data) / others
        own_scores = np.bincount(owners, bags.data * np.log(own + background[bags.indices]), len(clusters))
        scores[np.arange(len(clusters)), clusters] = own_scores
        moved = (scores + np.log(np.bincount(clusters, sentences) + 1e-9)).argmax(axis=1)
        if np.array_equal(moved, clusters):
            break
        clusters = renumbered(moved)
    return renumbered(clusters)


def merges(documents: Bags, clusters: NDArray[np.int64]) -> Iterator[NDArray[np.int64]]:
    """The clusters, then one fewer each time, down to one: the two are joined that lose least likelihood by it."""
    counts = list(documents.by_cluster(clusters).T)
    alive = list(range(len(counts)))
    alone = list(map(_log_likelihood, counts))
    losses: dict[tuple[int, int], float] = {}
    yield clusters
    while len(alive) > 1:
        pairs = [(first, second) for second in alive for first in alive if first < second]
        for first, second in set(pairs) - losses.keys():
            losses[first, second] = alone[first] + alone[second] - _log_likelihood(counts[first] + counts[second])
        pair = min(pairs, key=losses.__getitem__)
        clusters = np.where(np.isin(clusters, pair), len(counts), clusters)
        alive = [cluster for cluster in alive if cluster not in pair] + [len(counts)]
        counts.append(counts[pair[0]] + counts[pair[1]])
        alone.append(_log_likelihood(counts[-1]))
        yield renumbered(clusters)


def mixture_of(documents: Bags, clusters: NDArray[np.int64]) -> Topics:
    counts = documents.by_cluster(clusters)
    sentences = counts[documents.words[END]]
    return Topics(documents.words, _word_probs(counts).astype(np.float32), sentences / sentences.sum(), is_mixture=True)


def renumbered(clusters: NDArray[np.int64]) -> NDArray[np.int64]:
    """Without the numbers that no document has."""
    return np.unique(clusters, return_inverse=True)[1]


def _word_probs(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    background = counts.sum(axis=1, keepdims=True) / counts.sum()
    return np.asarray((1 - SMOOTHING) * counts / np.maximum(counts.sum(axis=0), 1) + SMOOTHING * background)


def _log_likelihood(counts: NDArray[np.float64]) -> float:
    seen = counts[counts > 0]
    return float(xlogy(seen, seen / seen.sum()).sum())
