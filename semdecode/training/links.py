"""Word alignments of a parallel corpus."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Alignments:
    """Link k joins the words at positions source[k] and target[k], counted from 0 within their sentences.

    The links of sentence pair i are those from offsets[i] up to offsets[i + 1]. They are distinct, and sorted by
    target position, then by source position. The arrays may be mapped files.
    """

    source: NDArray[np.int16]
    target: NDArray[np.int16]
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, pair: int) -> list[tuple[int, int]]:
        links = slice(self.offsets[pair], self.offsets[pair + 1])
        return list(zip(self.source[links].tolist(), self.target[links].tolist(), strict=True))
