"""Write a back-off model as a KenLM probing binary."""

from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import kernel
from semdecode.lm.binary import VOCABULARY_HEADER, Header, Kind
from semdecode.lm.hash_table import HashTable
from semdecode.lm.ngrams import Ngrams, NgramStream
from semdecode.lm.probing import extend_left
from semdecode.lm.scratch import Scratch

KENLM_MULTIPLIER = 1.5
"""Buckets per entry, as build_binary has it."""

_PROB, _BACKOFF = 0, 1


def write_probing(
    model: NgramStream,
    file: BinaryIO,
    scratch: Scratch,
    multiplier: float = KENLM_MULTIPLIER,
    spellings: bytes = b"",
) -> None:
    """`spellings` holds the words in id order, each ended by a NUL. Moses needs them; our own queries do not."""
    words = len(model.word_hashes)
    tables = _Tables(words, model.counts[1:] or (0,), multiplier, scratch)  # KenLM has no models of order 1
    for ngrams in model.batches:
        is_top = ngrams.order == len(model.counts)
        tables.add(ngrams._replace(log10_backoffs=np.zeros_like(ngrams.log10_probs)) if is_top else ngrams)
    counts = (words, *(table.capacity for table in tables.longer))
    file.write(Header(Kind.PROBING, counts, multiplier, has_words=bool(spellings)).to_bytes())
    file.write(VOCABULARY_HEADER.pack(0, words))
    file.write(word_table(model.word_hashes, multiplier, scratch).records.data)
    file.write(tables.unigrams.data)
    while tables.longer:
        file.write(tables.longer.pop(0).records.data)
    file.write(spellings)


def word_table(word_hashes: NDArray[np.int64], multiplier: float, scratch: Scratch) -> HashTable:
    """Word ids by hash. <unk> is not stored: it is what a missing word gets."""
    table = HashTable(len(word_hashes), 1, multiplier, scratch)
    table.insert(word_hashes[1:].copy(), np.arange(1, len(word_hashes), dtype=np.int32)[:, None])
    return table


class _Tables:
    """Holds every context and suffix of its n-grams, flagged in the signs of their weights.

    A probability is stored negative until a longer n-gram ends with this one, and a zero back-off as -0.0 until a
    longer n-gram starts with it.
    """

    def __init__(self, words: int, counts: tuple[int, ...], multiplier: float, scratch: Scratch) -> None:
        self.unigrams = np.zeros((words + 1, 2), np.float32)  # KenLM leaves room for one more
        widths = [2] * (len(counts) - 1) + [1]
        self.longer = [HashTable(*shape, multiplier, scratch) for shape in zip(counts, widths, strict=True)]

    def add(self, ngrams: Ngrams) -> None:
        if ngrams.order > 1:
            self._link(ngrams.words)
        self._store(ngrams)

    def _store(self, ngrams: Ngrams) -> None:
        backoffs = np.where(ngrams.log10_backoffs == 0, np.float32(-0.0), ngrams.log10_backoffs)
        weights = np.column_stack([-np.abs(ngrams.log10_probs), backoffs])
        if ngrams.order == 1:
            self.unigrams[ngrams.words[:, 0]] = weights
        else:
            self.longer[ngrams.order - 2].insert(_keys(ngrams.words), weights.view(np.int32))

    def _link(self, words: NDArray[np.int32]) -> None:
        """Flag the contexts and suffixes of these n-grams, first adding any that pruning removed."""
        contexts, suffixes = words[:, :-1], words[:, 1:]
        if words.shape[1] == 2:
            self.unigrams[contexts, _BACKOFF] += 0.0
            self.unigrams[suffixes, _PROB] = np.abs(self.unigrams[suffixes, _PROB])
            return
        table = self.longer[words.shape[1] - 3]
        for shorter, as_context in (contexts, True), (suffixes, False):
            keys = _keys(shorter)
            missing = table.flag(keys, as_context)
            if missing.any():
                self._fill_in(shorter[missing])
                table.flag(keys[missing], as_context)

    def _fill_in(self, words: NDArray[np.int32]) -> None:
        """Add n-grams with the probability that backing off gives them, so that no score changes."""
        self._link(words)
        log10_probs = self._weights(words[:, :-1])[:, _BACKOFF] - np.abs(self._weights(words[:, 1:])[:, _PROB])
        self._store(Ngrams(words, log10_probs, np.zeros_like(log10_probs)))

    def _weights(self, words: NDArray[np.int32]) -> NDArray[np.float32]:
        if words.shape[1] == 1:
            return self.unigrams[words[:, 0]]
        return np.asarray(self.longer[words.shape[1] - 2].fetch(_keys(words)).view(np.float32))


def _keys(words: NDArray[np.int32]) -> NDArray[np.int64]:
    keys = np.empty(len(words), np.int64)
    _hash_rows(np.ascontiguousarray(words), keys)
    return keys


@kernel
def _hash_rows(words: NDArray[np.int32], keys: NDArray[np.int64]) -> None:
    for row in range(len(words)):
        keys[row] = words[row, -1]
        for column in range(words.shape[1] - 2, -1, -1):
            keys[row] = extend_left(keys[row], words[row, column])
