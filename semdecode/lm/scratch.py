"""Working arrays under a memory bound."""

import itertools
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from semdecode.kernels.pages import huge_pages
from semdecode.storage.arrays import create_array

_SMALL = 1 << 16  # bytes that are worth neither a huge page nor a file


class Scratch:
    """Arrays lie in memory while together they fit in `memory` bytes, and in mapped files in `folder` beyond that."""

    def __init__(self, folder: Path, memory: int) -> None:
        self.folder, self._free = folder, memory
        self._names = map(str, itertools.count())

    def zeros(self, count: int, dtype: DTypeLike) -> NDArray[Any]:
        """A new array, whose room is given back when it and its views are dropped."""
        size = count * np.dtype(dtype).itemsize
        if size <= _SMALL:
            return np.zeros(count, dtype)
        if size > self._free:
            return self._mapped(count, dtype)
        array = huge_pages(size).view(dtype)
        self._free -= size
        weakref.finalize(array.base, self._give_back, size)
        return array

    def _mapped(self, count: int, dtype: DTypeLike) -> NDArray[Any]:
        name = next(self._names)
        array = create_array(self.folder, name, dtype, (count,))
        with suppress(PermissionError):  # Windows keeps mapped files
            (self.folder / f"{name}.npy").unlink()
        return array

    def _give_back(self, size: int) -> None:
        self._free += size


@contextmanager
def scratch_in(parent: Path | None, memory: int) -> Iterator[Scratch]:
    """Spill to a temporary folder inside `parent`, or else inside the system's folder for those."""
    with tempfile.TemporaryDirectory(prefix=".semdecode-", dir=parent, ignore_cleanup_errors=True) as folder:
        yield Scratch(Path(folder), memory)
