"""A probing hash table under construction. Keys come in batches, so that their buckets can be prefetched."""

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.arena import view
from semdecode.kernels.jit import kernel
from semdecode.kernels.structs import Struct, Tail, i32, i64
from semdecode.lm.binary import bucket_count
from semdecode.lm.lookup import Buckets, bind_buckets, find, prefetch_key
from semdecode.lm.ngrams import batch_slices
from semdecode.lm.scratch import Scratch

_KEY_COLUMNS = 2
_MAX_LOAD = 0.8
_LOOKAHEAD = 16


class _Record(Struct):
    key: i64
    values: Tail[i32]


class HashTable:
    """Maps keys to `width` 32-bit values, laid out as KenLM lays out a table for `capacity` entries."""

    def __init__(self, capacity: int, width: int, multiplier: float, scratch: Scratch) -> None:
        self._width, self._multiplier, self._scratch = width, multiplier, scratch
        self._allocate(capacity)

    def insert(self, keys: NDArray[np.int64], values: NDArray[np.int32]) -> None:
        """Store a row of values per key, growing if need be. Of equal keys, the first one stays."""
        entries = self._entries + len(keys)
        if entries > max(self.capacity, _MAX_LOAD * len(self.records)):
            self._grow(entries * 3 // 2)
        self._entries += _insert(self._buckets, keys, np.ascontiguousarray(values[:, : self._width]))

    def fetch(self, keys: NDArray[np.int64]) -> NDArray[np.int32]:
        """The row of values of each key, or zeros."""
        values = np.zeros((len(keys), self._width), np.int32)
        _fetch(self._buckets, keys, values)
        return values

    def flag(self, keys: NDArray[np.int64], as_context: bool) -> NDArray[np.bool_]:
        """Note that longer n-grams start (`as_context`) or end with these ones, and tell which are missing."""
        missing = np.empty(len(keys), np.bool_)
        _flag(self._buckets, keys, as_context, missing)
        return missing

    def _allocate(self, capacity: int) -> None:
        count, columns = bucket_count(capacity, self._multiplier), _KEY_COLUMNS + self._width
        self.capacity, self._entries = capacity, 0
        self.records = self._scratch.zeros(count * columns, np.int32).reshape(count, columns)
        self._buckets = bind_buckets(self.records.view(np.uint8), count, 4 * columns)

    def _grow(self, capacity: int) -> None:
        records = self.records
        self._allocate(capacity)
        for part in batch_slices(len(records)):
            keys = records[part, :_KEY_COLUMNS].copy().view(np.int64).ravel()
            self.insert(keys[keys != 0], records[part, _KEY_COLUMNS:][keys != 0])


@kernel
def _insert(buckets: Buckets, keys: NDArray[np.int64], values: NDArray[np.int32]) -> int:
    added = 0
    for at in range(len(keys)):
        if at + _LOOKAHEAD < len(keys):
            prefetch_key(buckets, keys[at + _LOOKAHEAD])
        found, record = find(buckets, keys[at])
        if not found:
            added += 1
            record.key = keys[at]
            for column in range(values.shape[1]):
                view(record, _Record).values[column] = values[at, column]
    return added


@kernel
def _fetch(buckets: Buckets, keys: NDArray[np.int64], values: NDArray[np.int32]) -> None:
    for at in range(len(keys)):
        if at + _LOOKAHEAD < len(keys):
            prefetch_key(buckets, keys[at + _LOOKAHEAD])
        _, record = find(buckets, keys[at])  # an empty bucket holds zeros
        for column in range(values.shape[1]):
            values[at, column] = view(record, _Record).values[column]


@kernel
def _flag(buckets: Buckets, keys: NDArray[np.int64], as_context: bool, missing: NDArray[np.bool_]) -> None:
    for at in range(len(keys)):
        if at + _LOOKAHEAD < len(keys):
            prefetch_key(buckets, keys[at + _LOOKAHEAD])
        found, ngram = find(buckets, keys[at])
        missing[at] = not found
        if found and as_context:
            ngram.backoff += 0.0  # turns -0.0 into +0.0
        elif found:
            ngram.flagged_prob = abs(ngram.flagged_prob)
