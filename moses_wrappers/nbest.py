"""The result of decoding one sentence, from either engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from moses_wrappers.io_options import MAX_NBEST_SIZE
from moses_wrappers.model import Feature


class Phrase(NamedTuple):
    """One step of a phrase-based derivation: it translates the source positions start to stop - 1."""

    start: int
    stop: int
    length: int  # of the target side, in words


class Derivation(NamedTuple):
    """How a translation came about."""

    phrases: Sequence[Phrase]  # in target order; none in chart search
    alignment: Sequence[tuple[int, int]]  # (source, target) positions in the sentence, phrase by phrase
    copied: Sequence[int]  # the target positions that hold unknown source words


class Derivations(Sequence[Derivation]):
    """Few callers want derivations, so each is worked out from its rank when it is read."""

    def __init__(self, count: int, read: Callable[[int], Derivation]) -> None:
        self._ranks = range(count)
        self._read = read

    def __len__(self) -> int:
        return len(self._ranks)

    @overload
    def __getitem__(self, index: int) -> Derivation: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Derivation]: ...
    def __getitem__(self, index: int | slice) -> Derivation | Sequence[Derivation]:
        chosen = self._ranks[index]
        return list(map(self._read, chosen)) if isinstance(chosen, range) else self._read(chosen)


@dataclass(slots=True)
class NBest:
    """Translations, best first. There are none if no derivation covers the input."""

    texts: list[str]  # target words joined by single blanks
    scores: list[float]
    features: NDArray[np.float64]  # a row per translation, a column per value of ModelSpec.features
    derivations: Sequence[Derivation]
    unknown_words: Sequence[str]  # every source word that was given an unknown-word option


def no_translation(features: Sequence[Feature]) -> NBest:
    return NBest([], [], np.zeros((0, sum(feature.size for feature in features))), (), ())


def tuneable_columns(features: Sequence[Feature]) -> NDArray[np.intp]:
    """The columns of `NBest.features` that n-best lists show."""
    return np.flatnonzero([flag for feature in features for flag in feature.tuneable])


def check_nbest_size(size: int) -> None:
    if not 1 <= size <= MAX_NBEST_SIZE:
        raise UserError(f"an n-best list has 1 to {MAX_NBEST_SIZE} entries, not {size}")
