"""A hash table of fixed size from 64-bit keys to sums, for many keys at a time."""

import numpy as np
from numpy.typing import NDArray

from semdecode.decoder.tables.index import find_slot
from semdecode.kernels.intrinsics import multiply_high, prefetch
from semdecode.kernels.jit import kernel
from semdecode.kernels.structs import Ptr, Struct, i64
from semdecode.lm.scratch import Scratch

_AHEAD = 16


class _Slots(Struct):
    index: Ptr[i64]
    size: i64


class KeyTable:
    """Any number of threads may `find` keys, and one may `add` to sums meanwhile, but none while keys are inserted."""

    def __init__(self, most_keys: int, scratch: Scratch) -> None:
        size = 2 * most_keys + 1
        index = scratch.zeros(2 * size + 2, np.int64)
        self._slots = _Slots(index=index, size=size)
        self._sums = index[1::2]  # the last one, of slot -1, stays 0

    def insert(self, keys: NDArray[np.int64]) -> None:
        _find(self._slots, keys, True, np.empty_like(keys))

    def find(self, keys: NDArray[np.int64]) -> NDArray[np.int64]:
        """Each key's slot, or -1."""
        slots = np.empty_like(keys)
        _find(self._slots, keys, False, slots)
        return slots

    def add(self, slots: NDArray[np.int64], amounts: NDArray[np.int64]) -> None:
        found = np.flatnonzero(slots >= 0)
        np.add.at(self._sums, slots[found], amounts[found])

    def sums(self, keys: NDArray[np.int64]) -> NDArray[np.int64]:
        """What was added for each key: 0 for one that the table lacks."""
        return self._sums[self.find(keys)]


@kernel
def _find(table: _Slots, keys: NDArray[np.int64], insert: bool, slots: NDArray[np.int64]) -> None:
    index, size = table.index, table.size
    for at in range(len(keys)):
        prefetch(index + 2 * multiply_high(keys[min(at + _AHEAD, len(keys) - 1)], size))
        slot = find_slot(index, size, keys[at])
        if insert:
            index[2 * slot] = keys[at]
        slots[at] = slot if index[2 * slot] else -1
