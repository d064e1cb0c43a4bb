"""Words and their ids."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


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
