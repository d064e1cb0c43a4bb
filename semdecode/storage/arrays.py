"""Named arrays in a folder, one .npy file each: written in pieces, mapped on load, never pickled."""

import math
import mmap
import os
import sys
from pathlib import Path
from tokenize import TokenError
from typing import Any, Self

import numpy as np
from numpy.lib import format as npy
from numpy.typing import ArrayLike, DTypeLike, NDArray

from moses_wrappers.errors import UserError
from moses_wrappers.files import reading

_SMALLEST_MAPPED = 1 << 16  # each mapping holds a file descriptor
_MAP_NORESERVE = 0x4000


class ArrayWriter:
    """An array that grows on disk, along its first axis. It can be loaded once it is closed."""

    def __init__(self, folder: Path, name: str, dtype: DTypeLike, row_shape: tuple[int, ...] = ()) -> None:
        self._dtype = np.dtype(dtype)
        self._row_shape = row_shape
        self._file = _path(folder, name).open("wb")
        self.rows = 0
        self._write_header()

    def append(self, rows: ArrayLike) -> None:
        array = np.ascontiguousarray(rows, self._dtype).reshape(-1, *self._row_shape)
        self._file.write(array.data)
        self.rows += len(array)

    def close(self) -> None:
        with self._file:
            self._file.seek(0)
            self._write_header()  # NumPy pads headers so that the first axis can grow in place

    def _write_header(self) -> None:
        shape = (self.rows, *self._row_shape)
        npy.write_array_header_1_0(self._file, {"descr": self._dtype.str, "fortran_order": False, "shape": shape})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class OffsetWriter(ArrayWriter):
    """The int64 offsets of consecutive stretches: a 0, then the end of each."""

    def __init__(self, folder: Path, name: str) -> None:
        super().__init__(folder, name, np.int64)
        self._end = 0
        self.append([0])

    def append_lengths(self, lengths: NDArray[np.integer[Any]]) -> None:
        if len(lengths):
            ends = self._end + np.cumsum(lengths, dtype=np.int64)
            self.append(ends)
            self._end = int(ends[-1])


def save_array(folder: Path, name: str, array: NDArray[Any]) -> None:
    with ArrayWriter(folder, name, array.dtype, array.shape[1:]) as writer:
        writer.append(array)


def create_array(folder: Path, name: str, dtype: DTypeLike, shape: tuple[int, ...]) -> NDArray[Any]:
    """Map a new file of zeros, to be filled in any order."""
    path = _path(folder, name)
    array = npy.open_memmap(path, "w+", dtype, tuple(map(int, shape)))
    if sys.platform == "linux":  # or a full disk would show as a bus error
        with path.open("r+b") as file:
            os.posix_fallocate(file.fileno(), 0, path.stat().st_size)
    return np.asarray(array)


def update_array(folder: Path, name: str) -> NDArray[Any]:
    """Map an array so that changes reach its file."""
    return np.asarray(npy.open_memmap(_path(folder, name), "r+"))


def load_array(folder: Path, name: str) -> NDArray[Any]:
    """Map an array, copy-on-write: the file never changes, yet kernels see the type of an ordinary array."""
    path = _path(folder, name)
    try:
        with reading(path), path.open("rb") as file:
            npy.read_magic(file)
            shape, fortran_order, dtype = npy.read_array_header_1_0(file)
            size, start = math.prod(shape) * dtype.itemsize, file.tell()
            if fortran_order or os.fstat(file.fileno()).st_size != start + size:
                raise ValueError
            if size < _SMALLEST_MAPPED:
                return np.frombuffer(bytearray(file.read()), dtype).reshape(shape)
            return np.frombuffer(_map_privately(file.fileno()), dtype, offset=start).reshape(shape)
    except (ValueError, TypeError, SyntaxError, TokenError):  # NumPy parses the header as Python
        raise UserError("the array is cut short or damaged; copy or make its folder again", path) from None


def _map_privately(descriptor: int) -> mmap.mmap:
    if sys.platform == "linux":  # which would otherwise refuse a file larger than the memory
        return mmap.mmap(descriptor, 0, flags=mmap.MAP_PRIVATE | _MAP_NORESERVE)
    return mmap.mmap(descriptor, 0, access=mmap.ACCESS_COPY)


def _path(folder: Path, name: str) -> Path:
    return folder / f"{name}.npy"
