"""Words and their ids."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semdecode.storage.arrays import load_array, save_array

_ARRAYS = ("text", "offsets", "hashes")


@dataclass(frozen=True)
class Vocabulary:
    """Word i is the UTF-8 text[offsets[i]:offsets[i + 1]], and hashes[i] is its `hash_word`."""

    text: NDArray[np.uint8]
    offsets: NDArray[np.int64]
    hashes: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, word: int) -> str:
        return self.text[self.offsets[word] : self.offsets[word + 1]].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        text = self.text.tobytes()
        return (text[start:stop].decode() for start, stop in pairwise(self.offsets.tolist()))

    def find(self, hashes: NDArray[np.int64]) -> NDArray[np.int64]:
        """The id of the word with each hash, or -1."""
        order = self.hashes.argsort()
        ids = order[self.hashes.searchsorted(hashes, sorter=order).clip(max=len(self) - 1)]
        return np.where(self.hashes[ids] == hashes, ids, -1)


def save_vocabulary(folder: Path, name: str, vocabulary: Vocabulary) -> None:
    for array in _ARRAYS:
        save_array(folder, f"{name}.{array}", getattr(vocabulary, array))


def load_vocabulary(folder: Path, name: str, load: Callable[[Path, str], NDArray[Any]] = load_array) -> Vocabulary:
    return Vocabulary(*(load(folder, f"{name}.{array}") for array in _ARRAYS))
