"""KenLM's probing hash tables (Heafield 2011), the one form in which we query n-gram models.

A probing binary is used in place; ARPA files and tries are converted to one. Values are log10.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import inline

_KEY_FACTOR = 8978948897894561157
_WORD_FACTOR = 17894857484156487943 - 2**64


class Section(NamedTuple):
    """Where an array of records lies in the file."""

    offset: int
    records: int
    record_size: int


@dataclass(frozen=True)
class ProbingModel:
    data: NDArray[np.uint8]  # the file, at least up to the end of the last section
    vocabulary: Section  # buckets of (u64 hash, u32 id)
    ngrams: tuple[Section, ...]  # by order: unigrams by word id, then buckets that start with a u64 key
    has_rest_costs: bool = False  # below the top order, a third float follows probability and back-off

    @property
    def order(self) -> int:
        return len(self.ngrams)


@inline
def extend_left(key: int, word: int) -> int:
    """The key of an n-gram with one more word in front. A unigram's key is its word id."""
    return (key * _KEY_FACTOR) ^ ((word + 1) * _WORD_FACTOR)
