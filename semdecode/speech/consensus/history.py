"""How each n-gram fared in the training lists."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.speech.consensus.ngrams import Indices

COLUMNS = ("expected", "expected_right", "offered", "offered_right", "wanted")
"""An n-gram's posterior mass and its number of lists, each also where a reference had it; its count per reference."""


class History(NamedTuple):
    keys: Indices  # sorted and distinct
    sums: NDArray[np.float32]  # a row for each key

    @classmethod
    def of(cls, parts: Sequence[tuple[Indices, NDArray[np.float32]]]) -> "History":
        """Add up the rows of equal keys. A part may be a History."""
        keys, rows = map(np.concatenate, zip(*parts, strict=True))
        distinct, places = np.unique(keys, return_inverse=True)
        sums = [np.bincount(places, column, len(distinct)) for column in rows.T]
        return cls(distinct, np.column_stack(sums).astype(np.float32))

    def look_up(self, keys: Indices) -> NDArray[np.float32]:
        """A row for each key, of zeros if it is new."""
        if not len(self.keys):
            return np.zeros((len(keys), len(COLUMNS)), np.float32)
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where((self.keys[places] == keys)[:, None], self.sums[places], np.float32(0))
