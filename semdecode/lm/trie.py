"""List the n-grams in a KenLM trie binary (Heafield 2011), quantised or not, array-compressed or not.

The trie spells n-grams from right to left. Each order is an array of records that hold an n-gram's first word, its
weights, and a pointer to where its extensions start in the next order. A last record holds only a pointer.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from semdecode.lm.binary import BinaryFile, Kind, damaged
from semdecode.lm.ngrams import Ngrams, NgramStream, batch_slices
from semdecode.lm.scratch import Scratch

_UNIGRAM = np.dtype([("log10_prob", "<f4"), ("log10_backoff", "<f4"), ("pointer", "<i8")])
_QUANTISER_VERSION = 2
_MAX_QUANTISED_BITS = 25


class _Weight(NamedTuple):
    """A field that indexes `centres`, or without them holds the low bits of a float."""

    bits: int
    centres: NDArray[np.float32] | None = None

    def decode(self, codes: NDArray[np.int64]) -> NDArray[np.float32]:
        return codes.astype(np.uint32).view(np.float32) if self.centres is None else self.centres[codes]


@dataclass(frozen=True)
class _Level:
    """The bit-packed records of an order above 1."""

    count: int
    packed: NDArray[np.uint8]
    word_bits: int
    prob: _Weight
    backoff: _Weight
    pointer_bits: int
    steps: NDArray[np.int64]  # the first record whose pointer has 0, 1, 2 ... in the high bits that it leaves out

    def words(self, records: NDArray[np.int64]) -> NDArray[np.int64]:
        return self._field(records, 0, self.word_bits)

    def weights(self, records: NDArray[np.int64]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        prob_at, backoff_at = (0, self.prob.bits) if self.prob.centres is None else (self.backoff.bits, 0)
        probs = self.prob.decode(self._field(records, self.word_bits + prob_at, self.prob.bits))
        return -np.abs(probs), self.backoff.decode(self._field(records, self.word_bits + backoff_at, self.backoff.bits))

    def pointers(self, records: NDArray[np.int64]) -> NDArray[np.int64]:
        low = self._field(records, self.word_bits + self.prob.bits + self.backoff.bits, self.pointer_bits)
        return ((np.searchsorted(self.steps, records, side="right") - 1) << self.pointer_bits) | low

    def _field(self, records: NDArray[np.int64], offset: int, bits: int) -> NDArray[np.int64]:
        windows: NDArray[np.int64] = np.ndarray(len(self.packed) - 7, "<i8", self.packed, strides=(1,))
        at = records * (self.word_bits + self.prob.bits + self.backoff.bits + self.pointer_bits) + offset
        return np.asarray((windows[at >> 3] >> (at & 7)) & ((1 << bits) - 1))


class _Cursor:
    """Takes the file's arrays in turn."""

    def __init__(self, file: BinaryFile) -> None:
        self.file, self.offset = file, file.header.size

    def take(self, count: int, dtype: DTypeLike = np.uint8) -> NDArray[Any]:
        start = self.offset
        self.offset += count * np.dtype(dtype).itemsize
        self.file.check_size(self.offset)
        return self.file.data[start : self.offset].view(dtype)


def read_trie(file: BinaryFile, scratch: Scratch) -> NgramStream:
    counts, cursor = file.header.counts, _Cursor(file)
    word_hashes = cursor.take(1 + counts[0], "<i8")  # their number comes first, where <unk> would be
    if not 0 <= word_hashes[0] < counts[0]:
        raise damaged(file.path, "its vocabulary does not match its header")
    weights = _read_quantiser(cursor)
    unigrams = cursor.take(counts[0] + 2, _UNIGRAM)
    levels = _read_levels(cursor, weights)
    file.check_end(cursor.offset)
    words = int(word_hashes[0]) + 1
    batches = _list_ngrams(file, unigrams[: words + 1], levels, scratch)
    return NgramStream((words, *counts[1:]), word_hashes[:words], batches)


def _read_quantiser(cursor: _Cursor) -> list[tuple[_Weight, _Weight]]:
    """How each order above 1 stores probability and back-off."""
    middle_orders = range(len(cursor.file.header.counts) - 2)
    if cursor.file.header.kind not in (Kind.QUANTISED_TRIE, Kind.QUANTISED_ARRAY_TRIE):
        return [*((_Weight(31), _Weight(32)) for _ in middle_orders), (_Weight(31), _Weight(0))]
    version, prob_bits, backoff_bits = cursor.take(8)[:3].tolist()
    if version != _QUANTISER_VERSION or max(prob_bits, backoff_bits) > _MAX_QUANTISED_BITS:
        raise damaged(cursor.file.path, "its quantisation is of an unknown kind")

    def table(bits: int) -> _Weight:
        return _Weight(bits, cursor.take(1 << bits, "<f4"))

    return [*((table(prob_bits), table(backoff_bits)) for _ in middle_orders), (table(prob_bits), _Weight(0))]


def _read_levels(cursor: _Cursor, weights: list[tuple[_Weight, _Weight]]) -> list[_Level]:
    header, levels = cursor.file.header, []
    word_bits = header.counts[0].bit_length()
    for order, (prob, backoff) in enumerate(weights, start=2):
        count, is_top = header.counts[order - 1], order == len(header.counts)
        pointer_bits, steps = 0 if is_top else header.counts[order].bit_length(), np.zeros(1, np.int64)
        if header.kind in (Kind.ARRAY_TRIE, Kind.QUANTISED_ARRAY_TRIE) and not is_top:
            pointer_bits, steps = _read_steps(cursor, count + 1, header.counts[order])
        bits = (count + 1) * (word_bits + prob.bits + backoff.bits + pointer_bits)
        levels.append(_Level(count, cursor.take((bits + 7) // 8 + 8), word_bits, prob, backoff, pointer_bits, steps))
    return levels


def _read_steps(cursor: _Cursor, records: int, max_pointer: int) -> tuple[int, NDArray[np.int64]]:
    """The pointer bits that records keep, and the array that gives the others (Raj and Whittaker 2003)."""
    padding = -cursor.offset % 8
    version, max_removed = cursor.take(padding + 8)[:2].tolist()
    if version != 0:
        raise damaged(cursor.file.path, "its pointer compression is of an unknown kind")
    bits = max_pointer.bit_length()
    choices = range(bits, max(0, bits - max_removed) - 1, -1)
    kept = min(choices, key=lambda kept: 64 * (max_pointer >> kept) + records * kept)  # not stored, so chosen again
    steps = cursor.take((max_pointer >> kept) + 1, "<i8")
    cursor.take(7 - padding)
    return kept, steps


def _list_ngrams(file: BinaryFile, unigrams: NDArray[Any], levels: list[_Level], scratch: Scratch) -> Iterator[Ngrams]:
    vocabulary_size = len(unigrams) - 1
    for part in batch_slices(vocabulary_size):
        ids = np.arange(part.start, part.stop, dtype=np.int32)
        yield Ngrams(ids[:, None], unigrams["log10_prob"][part], unigrams["log10_backoff"][part])
    pointers = [unigrams["pointer"].copy()]
    for level in levels:
        if pointers[-1][0] != 0 or pointers[-1][-1] != level.count or not _is_sorted(pointers[-1]):
            raise damaged(file.path, f"its pointers to {len(pointers) + 1}-grams are out of order")
        for part in batch_slices(level.count):
            records = np.arange(part.start, part.stop)
            words = _spell(records, levels[: len(pointers)], pointers)
            if words.max() >= vocabulary_size:
                raise damaged(file.path, f"a {len(pointers) + 1}-gram has a word that is not in its vocabulary")
            yield Ngrams(words.astype(np.int32), *level.weights(records))
        if level is not levels[-1]:
            pointers.append(scratch.zeros(level.count + 1, np.int64))
            for part in batch_slices(level.count + 1):
                pointers[-1][part] = level.pointers(np.arange(part.start, part.stop))


def _is_sorted(values: NDArray[np.int64]) -> bool:
    return all((values[:-1][part] <= values[1:][part]).all() for part in batch_slices(len(values) - 1))


def _spell(records: NDArray[np.int64], levels: list[_Level], pointers: list[NDArray[np.int64]]) -> NDArray[np.int64]:
    """The words of some n-grams of the last level, found by climbing to the root."""
    columns = []
    for level, parent_pointers in zip(reversed(levels), reversed(pointers), strict=True):
        columns.append(level.words(records))
        records = np.searchsorted(parent_pointers, records, side="right") - 1
    return np.column_stack([*columns, records])
