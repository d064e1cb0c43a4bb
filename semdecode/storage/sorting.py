"""Sorting and counting more records than fit in memory.

Sorted runs go to nameless temporary files, which vanish even if the process is killed. They are merged by cutting all
of them at the same keys and sorting each slice anew, which fits in the processor's cache and needs no thread to wait.
"""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from io import BufferedRandom
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from semdecode.parallel import ordered_map
from semdecode.storage.records import SORT_BYTES_PER_RECORD, Records, sort_records

_FAN_IN = 48
_FILE_BUFFER = 1 << 13  # Python 3.14 would take 16 times as much, for each run
_CUTS_PER_MAPPING = 32
_FEWEST_RECORDS = 1 << 10
_LONGEST_RUN = 1 << 22  # longer ones only cost cache misses
_LARGEST_BLOCK = 1 << 16


class Resources(NamedTuple):
    scratch: Path  # an existing folder on a disk with room
    memory: int  # bytes, for all threads together; mapped files do not count
    threads: int = 1

    def share(self, fraction: float) -> "Resources":
        return self._replace(memory=int(self.memory * fraction))


def sort_blocks(
    blocks: Iterable[Records], keys: int, resources: Resources, add_up: bool = False, group: int | None = None
) -> Iterator[Records]:
    """Like `sort_records` on the concatenation of `blocks`, which are all read before the first result is yielded.

    The result comes in blocks, none empty, that never part records with the same first `group` columns (by default,
    the same key). The sequence of records does not depend on the resources; where blocks end does. Beyond the bound
    on memory, the largest such group must fit.
    """

    def sort(records: Records) -> Records:
        return sort_records(records, keys, add_up)

    def merge(runs: list[_Run], columns: int) -> Iterator[Records]:
        size = min(_capacity(runs[0].sample, resources) // 4, _LARGEST_BLOCK)
        slices = _slices(runs, columns, size)
        return slices if len(runs) == 1 else ordered_map(sort, slices, resources.threads)

    runs: list[_Run] = []
    try:
        for records in ordered_map(sort, _buffers(blocks, resources), resources.threads):
            runs.append(_Run([records], resources, level=0))
            del records
            while len(runs) >= _FAN_IN and runs[-_FAN_IN].level == runs[-1].level:
                merged = _Run(merge(runs[-_FAN_IN:], keys), resources, runs[-1].level + 1)
                for run in runs[-_FAN_IN:]:
                    run.file.close()
                runs[-_FAN_IN:] = [merged]
        if runs:
            yield from merge(runs, keys if group is None else group)
    finally:
        for run in runs:
            run.file.close()


def _capacity(like: Records, resources: Resources) -> int:
    """How many records each thread may sort at a time."""
    in_flight = resources.threads + 1 if resources.threads > 1 else 1
    cost = 2 * like.shape[1] * like.itemsize + SORT_BYTES_PER_RECORD
    return min(max(int(resources.memory) // (in_flight * cost), _FEWEST_RECORDS), _LONGEST_RUN)


def _buffers(blocks: Iterable[Records], resources: Resources) -> Iterator[Records]:
    """Regroup blocks into the largest that may be sorted."""
    buffer, filled = None, 0
    for block in blocks:
        while len(block):
            if buffer is None:
                buffer, filled = np.empty((_capacity(block, resources), block.shape[1]), block.dtype), 0
            taken = min(len(block), len(buffer) - filled)
            buffer[filled : filled + taken] = block[:taken]
            block, filled = block[taken:], filled + taken
            if filled == len(buffer):
                yield buffer
                buffer = None
    if buffer is not None:
        yield buffer[:filled]


class _Run:
    """Sorted records on disk, with an evenly spaced sample of them. `level` counts the merges behind it."""

    def __init__(self, blocks: Iterable[Records], resources: Resources, level: int) -> None:
        self.level = level
        self.size = 0
        samples = []
        with ExitStack() as on_error:
            file = on_error.enter_context(tempfile.TemporaryFile(buffering=_FILE_BUFFER, dir=resources.scratch))
            self.file = cast(BufferedRandom, file)
            for block in blocks:
                self.spacing = min(_capacity(block, resources) // 4, _LARGEST_BLOCK) // 32
                samples.append(block[-self.size % self.spacing :: self.spacing].copy())
                self.file.write(block.data)
                self.size += len(block)
            self.file.flush()
            on_error.pop_all()
        self.sample: Records = np.concatenate(samples)

    def cuts(self, splitters: Records) -> NDArray[np.intp]:
        """0, then the number of records that are less than each splitter, then the size."""
        record = np.dtype([("", splitters.dtype)] * splitters.shape[1])  # with any padding, NumPy would copy the run
        cuts = [  # a few at a time, or the mapping would draw the whole file into the process
            np.memmap(self.file, record, "r", shape=self.size).searchsorted(some)
            for some in np.array_split(splitters.view(record)[:, 0], len(splitters) // _CUTS_PER_MAPPING + 1)
        ]
        return np.concatenate(([0], *cuts, [self.size]))

    def read(self, start: int, into: Records) -> None:
        if len(into):
            self.file.seek(start * into[0].nbytes)
            self.file.readinto(into.data)


def _slices(runs: list[_Run], columns: int, size: int) -> Iterator[Records]:
    """Yield about `size` records at a time: all those of every run whose first columns lie in the next range."""
    sample = sort_records(np.concatenate([run.sample for run in runs]), columns)
    step = size // runs[0].spacing
    splitters = sample[step::step].copy()
    splitters[:, columns:] = np.iinfo(splitters.dtype).min
    cuts = np.column_stack([run.cuts(splitters) for run in runs])
    for starts, stops in pairwise(cuts):
        ends = np.cumsum(stops - starts)
        if ends[-1]:
            records = np.empty((ends[-1], sample.shape[1]), sample.dtype)
            for run, start, part in zip(runs, starts, np.split(records, ends[:-1]), strict=True):
                run.read(start, part)
            yield records
