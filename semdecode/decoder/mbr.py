"""Minimum Bayes risk decoding over an n-best list (Kumar and Byrne, 2004), with the loss 1 - BLEU."""

from collections.abc import Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from semdecode.evaluation.bleu import COUNTS, ORDER, REFERENCE_LENGTH, sentence_bleu


def least_risk(texts: Sequence[str], scores: Sequence[float], scale: float) -> int:
    """The rank of the candidate with the least expected loss against the others; the first of equals."""
    if len(texts) < 2:
        return 0
    scaled = scale * np.array(scores)
    losses = 1 - sentence_bleu(pairwise_counts(texts).reshape(-1, COUNTS)).reshape(len(texts), -1)
    np.fill_diagonal(losses, 0)
    return int(np.argmin((losses * np.exp(scaled - scaled.max())).sum(axis=1)))


def pairwise_counts(texts: Sequence[str]) -> NDArray[np.int32]:
    """BLEU's counts for each text (first axis) with each text as its reference (second axis).

    Candidates share most of their n-grams, so all pairs at once cost little more than a few single references.
    """
    sentences = [text.split(" ") if text else [] for text in texts]
    lengths = np.array([len(sentence) for sentence in sentences])
    words = np.array(list(map(dict[str, int]().setdefault, chain.from_iterable(sentences), count())), np.int64)
    owners = np.repeat(np.arange(len(texts)), lengths)
    words_left = np.repeat(np.cumsum(lengths), lengths) - np.arange(len(words))
    counts = np.empty((len(texts), len(texts), COUNTS), np.int32)
    counts[:, :, REFERENCE_LENGTH] = lengths
    starts, ngrams = np.arange(len(words)), np.zeros_like(words)
    for order in range(ORDER):
        fits = words_left[starts] > order
        starts = starts[fits]
        distinct, ngrams = np.unique(ngrams[fits] * len(words) + words[starts + order], return_inverse=True)
        occurrences = np.bincount(owners[starts] * len(distinct) + ngrams, minlength=len(texts) * len(distinct))
        counts[:, :, 2 * order] = _clipped_matches(occurrences.reshape(len(texts), len(distinct)))
        counts[:, :, 2 * order + 1] = np.maximum(lengths - order, 0)[:, None]
    return counts


def _clipped_matches(occurrences: NDArray[np.int64]) -> NDArray[np.float32]:
    """For each pair of rows, the sum of their minima: the k-th occurrence of an n-gram is in both or it is not."""
    most = occurrences.max(axis=0)
    columns = np.repeat(np.arange(len(most)), most)
    earlier = np.arange(len(columns)) - np.repeat(np.cumsum(most) - most, most)
    present = (occurrences[:, columns] > earlier).astype(np.float32)
    return np.asarray(present @ present.T)
