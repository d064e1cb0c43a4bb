"""The hash index from source sides to runs of rows."""

from typing import Any

from semdecode.kernels.intrinsics import multiply_high, prefetch
from semdecode.kernels.jit import inline

ABSENT = -2
"""In place of a run: no source side starts with these words."""


@inline
def find_run(index: Any, slots: int, key: int) -> int:
    """The first run of a source side, PREFIX_ONLY or ABSENT. `index` is flat: a 1-D array or a pointer."""
    slot = find_slot(index, slots, key)
    return ABSENT if index[2 * slot] == 0 else int(index[2 * slot + 1])


@inline
def prefetch_run(index: Any, slots: int, key: int) -> None:
    """Start loading what `find_run` will read. `index` must be a pointer."""
    prefetch(index + 2 * multiply_high(key, slots))


@inline
def find_slot(index: Any, slots: int, key: int) -> int:
    """The slot that holds a key, or the empty one where it belongs."""
    slot = multiply_high(key, slots)
    while index[2 * slot] != key and index[2 * slot] != 0:
        slot = slot + 1 if slot + 1 < slots else 0
    return slot
