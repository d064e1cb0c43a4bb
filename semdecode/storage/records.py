"""Sorting and counting records in memory. A record is a row of integers: a key, then values."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import inline, kernel, routine

Records = NDArray[np.signedinteger[Any]]

SORT_BYTES_PER_RECORD = 32
"""What `sort_records` needs beside its argument and its result."""

_MOST_BUCKETS = 1 << 11
_FEW = 24


def sort_records(records: Records, keys: int, add_up: bool = False) -> Records:
    """Sort stably by the first `keys` columns. With `add_up`, equal keys become one record with the sums of values."""
    if records.shape[1] == keys == 1 and not add_up:
        return np.sort(records, axis=0)
    size = len(records)
    entries, tasks = np.empty((2, size, 2), np.int64), np.empty((size // 2 + 1, 3), np.int64)
    _sort(records, keys, entries[0], entries[1], tasks, np.empty(_MOST_BUCKETS + 1, np.int64))
    result = records.take(entries[0, :, 1], axis=0, mode="clip")
    return result[: _add_up(result, keys)] if add_up else result


def group_starts(records: Records, columns: int, *others: Records) -> NDArray[np.int64]:
    """Where the first `columns` columns or any of the `others` change, with 0 first and the number of records last."""
    is_start = np.zeros(len(records) + 1, np.bool_)
    is_start[[0, -1]] = True
    for column in (*records.T[:columns], *others):
        is_start[1:-1] |= column[1:] != column[:-1]
    return np.flatnonzero(is_start)


@kernel
def _sort(
    records: Records,
    keys: int,
    entries: NDArray[np.int64],
    spare: NDArray[np.int64],
    tasks: NDArray[np.int64],
    ends: NDArray[np.int64],
) -> None:
    """Most-significant-digit radix sort, a column at a time, of entries (one column's value, record number).

    A task is a stretch of entries, and the column that they hold; those before it are equal throughout.
    """
    for at in range(len(records)):
        entries[at, 0] = records[at, 0]
        entries[at, 1] = at
    waiting = _push(tasks, 0, 0, len(records), 0)
    while waiting:
        waiting -= 1
        start, stop, column = tasks[waiting, 0], tasks[waiting, 1], tasks[waiting, 2]
        buckets = _distribute(entries, spare, ends, start, stop) if stop - start > _FEW else 0
        for bucket in range(buckets):
            waiting = _push(tasks, waiting, start, ends[bucket], column)
            start = ends[bucket]
        _insertion_sort(entries, start, stop)
        while start < stop and column + 1 < keys:
            end = start + 1
            while end < stop and entries[end, 0] == entries[start, 0]:
                end += 1
            if end - start > 1:
                for at in range(start, end):
                    entries[at, 0] = records[entries[at, 1], column + 1]
                waiting = _push(tasks, waiting, start, end, column + 1)
            start = end


@inline
def _push(tasks: NDArray[np.int64], waiting: int, start: int, stop: int, column: int) -> int:
    if stop - start < 2:
        return waiting
    tasks[waiting, 0] = start
    tasks[waiting, 1] = stop
    tasks[waiting, 2] = column
    return waiting + 1


@routine
def _distribute(
    entries: NDArray[np.int64], spare: NDArray[np.int64], ends: NDArray[np.int64], start: int, stop: int
) -> int:
    """Order entries by the highest bits in which they differ. Returns the number of buckets: 0 if all are equal."""
    low = high = entries[start, 0]
    for at in range(start, stop):
        low = min(low, entries[at, 0])
        high = max(high, entries[at, 0])
    if low == high:
        return 0
    most = min(stop - start, _MOST_BUCKETS)
    shift = 63
    while shift and (high >> (shift - 1)) - (low >> (shift - 1)) < most:
        shift -= 1
    low >>= shift
    buckets = (high >> shift) - low + 1
    for bucket in range(buckets + 1):
        ends[bucket] = 0
    for at in range(start, stop):
        spare[at, 0] = entries[at, 0]
        spare[at, 1] = entries[at, 1]
        ends[(entries[at, 0] >> shift) - low + 1] += 1
    ends[0] = start
    for bucket in range(buckets):
        ends[bucket + 1] += ends[bucket]
    for at in range(start, stop):
        bucket = (spare[at, 0] >> shift) - low
        entries[ends[bucket], 0] = spare[at, 0]
        entries[ends[bucket], 1] = spare[at, 1]
        ends[bucket] += 1
    return int(buckets)


@inline
def _insertion_sort(entries: NDArray[np.int64], start: int, stop: int) -> None:
    for first in range(start + 1, stop):
        value, record = entries[first, 0], entries[first, 1]
        at = first
        while at > start and entries[at - 1, 0] > value:
            entries[at, 0] = entries[at - 1, 0]
            entries[at, 1] = entries[at - 1, 1]
            at -= 1
        entries[at, 0] = value
        entries[at, 1] = record


@kernel
def _add_up(records: Records, keys: int) -> int:
    """Merge neighbours with equal keys, in place. Returns how many records remain."""
    kept = 0
    for row in range(len(records)):
        equal = 0
        while kept and equal < keys and records[row, equal] == records[kept - 1, equal]:
            equal += 1
        if equal == keys:
            for column in range(keys, records.shape[1]):
                records[kept - 1, column] += records[row, column]
        else:
            for column in range(records.shape[1]):
                records[kept, column] = records[row, column]
            kept += 1
    return kept
