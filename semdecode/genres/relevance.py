"""How much each cluster's text counts for each genre, and probabilities from counts that are so weighted."""

import numpy as np
from numpy.typing import NDArray

STRENGTH = 1.0  # how many occurrences the general table's probability counts for


def relevance_of(mixtures: NDArray[np.float64], sizes: NDArray[np.int64]) -> NDArray[np.float32]:
    """A row per cluster; a column per genre, whose highest value is 1, and lastly a column of ones.

    `mixtures` holds each genre's LM weights for the clusters and the whole text; `sizes` the words of the clusters.
    """
    per_word = mixtures[:, :-1] * sizes.sum() / sizes + mixtures[:, -1:]
    return np.column_stack((per_word.T / per_word.max(axis=1), np.ones(len(sizes)))).astype(np.float32)


def adapted(joint: NDArray[np.float32], given: NDArray[np.float32]) -> NDArray[np.float32]:
    """By genre, the change in a log relative frequency, if the genre's is smoothed towards the general one.

    Both arguments are counts by cluster, times `relevance_of`. This is maximum a posteriori adaptation.
    """
    inverse = given[:, -1:] / np.maximum(joint[:, -1:], 1e-6)
    expected = np.where(joint[:, -1:] > 0, joint[:, :-1] * inverse, given[:, :-1])
    return np.asarray(np.log((expected + STRENGTH) / (given[:, :-1] + STRENGTH)))
