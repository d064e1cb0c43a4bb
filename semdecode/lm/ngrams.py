"""The form in which readers and the estimator hand a model to writers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.progress import progress

MAX_ORDER = 255
"""A KenLM binary holds the order in one byte."""

BATCH_SIZE = 1 << 16


class Ngrams(NamedTuple):
    """N-grams of one order. The back-off of the top order is not used."""

    words: NDArray[np.int32]  # a row of word ids for each n-gram, in reading order
    log10_probs: NDArray[np.float32]
    log10_backoffs: NDArray[np.float32]

    @property
    def order(self) -> int:
        return int(self.words.shape[1])


class NgramStream(NamedTuple):
    """A back-off model that can be read once."""

    counts: tuple[int, ...]  # n-grams by order
    word_hashes: NDArray[np.int64]  # by word id; id 0 is <unk>, whatever its hash here
    batches: Iterator[Ngrams]  # lower orders first; every word id has a unigram


def batch_slices(size: int) -> Iterator[slice]:
    return (slice(start, min(start + BATCH_SIZE, size)) for start in range(0, size, BATCH_SIZE))


def with_progress(model: NgramStream, description: str) -> NgramStream:
    def batches() -> Iterator[Ngrams]:
        with progress(description, sum(model.counts), " n-grams") as advance:
            for ngrams in model.batches:
                yield ngrams
                advance(len(ngrams.words))

    return model._replace(batches=batches())
