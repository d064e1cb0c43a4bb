"""Small numbers for 64-bit keys, in linear time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.hashing import extend_key
from semdecode.kernels.intrinsics import multiply_high
from semdecode.kernels.jit import kernel


class Numbering(NamedTuple):
    numbers: NDArray[np.int32]  # of each key, by first appearance
    firsts: NDArray[np.int32]  # where each number first appears


def number_keys(keys: NDArray[np.int64]) -> Numbering:
    """The keys must be well mixed, as those of `extend_keys` are."""
    numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    size = _number(keys, np.zeros(2 * len(keys), np.int32), numbers, firsts)
    return Numbering(numbers, firsts[:size])


def extend_keys(keys: NDArray[np.int64] | int, items: NDArray[np.integer]) -> NDArray[np.int64]:
    """`extend_key` for each item, with its own key or one for all."""
    extended = np.full(len(items), keys, np.int64)
    _extend(extended, items.astype(np.int32, order="C", copy=False))
    return extended


@kernel
def _number(
    keys: NDArray[np.int64], slots: NDArray[np.int32], numbers: NDArray[np.int32], firsts: NDArray[np.int32]
) -> int:
    size = 0
    for at in range(len(keys)):
        slot = multiply_high(keys[at], len(slots))
        while slots[slot] and keys[slots[slot] - 1] != keys[at]:
            slot = slot + 1 if slot + 1 < len(slots) else 0
        if slots[slot]:
            numbers[at] = numbers[slots[slot] - 1]
        else:
            slots[slot], numbers[at], firsts[size] = at + 1, size, at
            size += 1
    return size


@kernel
def _extend(keys: NDArray[np.int64], items: NDArray[np.int32]) -> None:
    for at in range(len(keys)):
        keys[at] = extend_key(keys[at], items[at])
