"""Building the index of a stored table in bounded memory."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from semdecode.decoder.tables.index import find_slot
from semdecode.decoder.tables.table import PREFIX_ONLY
from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.jit import kernel
from semdecode.storage.arrays import create_array, load_array, update_array
from semdecode.storage.sorting import Resources, sort_blocks

_MEMORY = 1 << 26
_RUNS_PER_BLOCK = 1 << 16


def write_index(folder: Path, word_hashes: NDArray[np.int64], runs: int, most_keys: int) -> None:
    """Add `index` and `next_run` to a folder that holds the source sides. At least half of the slots stay empty.

    A large index gets its keys in sorted order, and so is written from end to end rather than all over. Files are
    mapped anew for each block, which lets go of their pages.
    """
    create_array(folder, "next_run", np.int32, (runs,)).fill(-1)
    blocks = _key_blocks(folder, word_hashes, runs)
    if create_array(folder, "index", np.int64, (2 * most_keys + 1, 2)).nbytes > _MEMORY:
        blocks = sort_blocks(blocks, 1, Resources(folder, _MEMORY))
    for keys in blocks:
        _insert(keys, update_array(folder, "index").reshape(-1), update_array(folder, "next_run"))


def _key_blocks(folder: Path, word_hashes: NDArray[np.int64], runs: int) -> Iterator[NDArray[np.int64]]:
    """Yield rows of a key and its run or PREFIX_ONLY, later runs first."""
    for first in reversed(range(0, runs, _RUNS_PER_BLOCK)):
        offsets = load_array(folder, "source_offsets")[first : first + _RUNS_PER_BLOCK + 1]
        keys = np.empty((offsets[-1] - offsets[0], 2), np.int64)
        yield keys[: _list_keys(load_array(folder, "source_words"), offsets, word_hashes, first, keys)]


@kernel
def _list_keys(
    words: NDArray[np.int32], offsets: NDArray[np.int64], hashes: NDArray[np.int64], first: int, keys: NDArray[np.int64]
) -> int:
    """A prefix that a run shares with the one before it is left to that one."""
    count = 0
    for run in range(len(offsets) - 2, -1, -1):
        start, stop = offsets[run], offsets[run + 1]
        key, is_shared = EMPTY_KEY, run > 0
        for at in range(start, stop):
            key = extend_key(key, hashes[words[at]])
            if is_shared:
                above = offsets[run - 1] + at - start
                is_shared = above < start and words[above] == words[at]
            if at + 1 == stop or not is_shared:
                keys[count, 0] = key
                keys[count, 1] = first + run if at + 1 == stop else PREFIX_ONLY
                count += 1
    return count


@kernel
def _insert(keys: NDArray[np.int64], index: NDArray[np.int64], next_run: NDArray[np.int32]) -> None:
    for row in range(len(keys)):
        key, run = keys[row, 0], keys[row, 1]
        slot = find_slot(index, len(index) // 2, key)
        is_new = index[2 * slot] == 0
        if not is_new and run != PREFIX_ONLY and index[2 * slot + 1] != PREFIX_ONLY:
            next_run[run] = index[2 * slot + 1]
        if is_new or run != PREFIX_ONLY:
            index[2 * slot] = key
            index[2 * slot + 1] = run
