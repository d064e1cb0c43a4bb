"""Lexical reordering models: their kinds, and probabilities from counts of orientations."""

import re
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from moses_wrappers.model import CLASS_OF_DIRECTION

_DIRECTIONS = {"backward": [0], "forward": [1], "bidirectional": [0, 1]}
_NAME = re.compile(rf"(?:(wbe|phrase|hier)-)?({'|'.join(CLASS_OF_DIRECTION)})-({'|'.join(_DIRECTIONS)})-(fe|f)")
_SMOOTHING = 0.5


class ReorderingModel(NamedTuple):
    """What an orientation is judged against: words (wbe), extracted phrases, or phrases of any length (hier)."""

    family: str = "wbe"
    classes: str = "msd"
    direction: str = "bidirectional"
    condition: str = "fe"

    @classmethod
    def parse(cls, name: str) -> Self:
        if not (found := _NAME.fullmatch(name)):
            raise UserError(
                f"{name!r} is not a reordering model; join with dashes one each of wbe, phrase or hier; "
                f"{', '.join(CLASS_OF_DIRECTION)}; {', '.join(_DIRECTIONS)}; and fe or f"
            )
        return cls(*found.groups("wbe"))

    @property
    def name(self) -> str:
        return "-".join(self)

    @property
    def columns(self) -> int:
        return len(set(CLASS_OF_DIRECTION[self.classes])) * len(_DIRECTIONS[self.direction])

    def probabilities(
        self, rows: NDArray[np.int64], tags: NDArray[np.int32], counts: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """Smoothed relative frequencies, given the row (in rising order), tag and count of some occurrences.

        A tag is 4 * the backward direction + the forward one.
        """
        class_of = np.array(CLASS_OF_DIRECTION[self.classes])
        classes, size, halves = class_of.max() + 1, rows[-1] + 1, []
        totals = np.bincount(rows, counts) + _SMOOTHING * classes
        for direction in _DIRECTIONS[self.direction]:
            cells = rows * classes + class_of[tags & 3 if direction else tags >> 2]
            seen = np.bincount(cells, counts, size * classes).reshape(size, -1)
            halves.append((seen + _SMOOTHING) / totals[:, None])
        return np.hstack(halves)
