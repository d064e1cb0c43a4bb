"""The hash index from source sides to runs of rows."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semdecode.decoder.tables.table import PREFIX_ONLY
from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.intrinsics import multiply_high
from semdecode.kernels.jit import inline, kernel
from semdecode.storage.arrays import create_array, load_array

ABSENT = -2
"""In place of a run: no source side starts with these words."""


@inline
def find_run(index: Any, slots: int, key: int) -> int:
    """The first run of a source side, PREFIX_ONLY or ABSENT. `index` is flat: a 1-D array or a pointer."""
    slot = find_slot(index, slots, key)
    return ABSENT if index[2 * slot] == 0 else int(index[2 * slot + 1])


@inline
def find_slot(index: Any, slots: int, key: int) -> int:
    """The slot that holds a key, or the empty one where it belongs."""
    slot = multiply_high(key, slots)
    while index[2 * slot] != key and index[2 * slot] != 0:
        slot = slot + 1 if slot + 1 < slots else 0
    return slot


def write_index(folder: Path, word_hashes: NDArray[np.int64], most_keys: int) -> None:
    """Add `index` and `next_run` to a folder that holds the source sides. At least half of the slots stay empty."""
    offsets, words = load_array(folder, "source_offsets"), load_array(folder, "source_words")
    index = create_array(folder, "index", np.int64, (2 * most_keys + 1, 2))
    next_run = create_array(folder, "next_run", np.int32, (len(offsets) - 1,))
    _fill_index(index.reshape(-1), next_run, offsets, words, word_hashes)


@kernel
def _fill_index(
    index: NDArray[np.int64],
    next_run: NDArray[np.int32],
    offsets: NDArray[np.int64],
    words: NDArray[np.int32],
    word_hashes: NDArray[np.int64],
) -> None:
    for run in range(len(next_run) - 1, -1, -1):
        key = EMPTY_KEY
        slot = 0
        for at in range(offsets[run], offsets[run + 1]):
            key = extend_key(key, word_hashes[words[at]])
            slot = find_slot(index, len(index) // 2, key)
            if index[2 * slot] == 0:
                index[2 * slot] = key
                index[2 * slot + 1] = PREFIX_ONLY
        next_run[run] = index[2 * slot + 1]  # PREFIX_ONLY also ends a chain
        index[2 * slot + 1] = run
