"""Pitman-Yor n-gram models over words and their classes, as they are stored and queried.

A factor is a way to see a word: as itself, or as one of its classes. A chain predicts one factor of the next word. Each
of its levels adds one earlier symbol to the context of the level before, and backs off to that level.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.intrinsics import multiply_high, prefetch
from semdecode.kernels.jit import inline
from semdecode.lm.context.text import BOUNDARY

WORD = 0  # the factor that is the word itself
TOPIC = -1  # stands in place of a factor for the upper state
NOTHING = -2  # and this for the empty context of a chain's first level
SKIPPED = -1  # the symbol of a word that a factor passes over
WINDOW = 48  # no context reaches back more words than this

PREDICTED, SYMBOLS, FIRST_LEVEL, END_LEVEL, FIRST_SLOT, END_SLOT = range(6)
FACTOR, LAG = range(2)

_BACKOFF_STEPS, _LOG_STEPS = 1 << 16, 1 << 10
_SHARE_STEPS = 1 << 30
_CHECK_BITS = (1 << 31) - 1


class Chains(NamedTuple):
    factors: NDArray[np.int32]  # [word, factor]: its symbol
    spans: NDArray[np.int64]  # a row per chain, with the columns from PREDICTED to END_SLOT
    levels: NDArray[np.int32]  # a row per level: FACTOR and LAG
    slots: NDArray[np.int32]  # each chain's hash table, with rows of 31 bits of a key and a value; 0 where empty


@inline
def earlier_symbol(factors: NDArray[np.int32], words: NDArray[np.int32], at: int, factor: int, lag: int) -> int:
    """The symbol `lag` before words[at], or that of the boundary if the sentence or the window ends first."""
    for place in range(at - 1, at - 1 - WINDOW, -1):
        symbol: int = factors[words[place], factor]
        lag -= symbol != SKIPPED
        if lag == 0 or words[place] == BOUNDARY:
            return symbol
    return int(factors[BOUNDARY, factor])


@inline
def key_check(key: int) -> int:
    return key & _CHECK_BITS or 1


@inline
def prefetch_slot(slots: NDArray[np.int32], first: int, end: int, key: int) -> None:
    prefetch(np.int64(slots.ctypes.data) + (first + multiply_high(key, end - first)) * slots.strides[0])


@inline
def find_slot(slots: NDArray[np.int32], first: int, end: int, key: int) -> int:
    """The slot with the key, or else an empty one. About one absent key in 10^9 is mistaken for another."""
    slot, check = first + multiply_high(key, end - first), key_check(key)
    while slots[slot, 0] and slots[slot, 0] != check:
        slot = slot + 1 if slot + 1 < end else first
    return slot


def pack_contexts(backoffs: NDArray[np.float64], customers: NDArray[np.int32]) -> NDArray[np.int32]:
    steps = np.clip(backoffs * _BACKOFF_STEPS, 1, _BACKOFF_STEPS - 1).astype(np.int32)
    return (np.log(customers) * _LOG_STEPS).astype(np.int32) * _BACKOFF_STEPS + steps


@inline
def unpack_context(value: int) -> tuple[float, float]:
    """The context's back-off weight, and the log of its number of customers."""
    return (value & (_BACKOFF_STEPS - 1)) / _BACKOFF_STEPS, (value >> 16) / _LOG_STEPS


def pack_shares(shares: NDArray[np.float64]) -> NDArray[np.int32]:
    return np.rint(shares * _SHARE_STEPS).clip(1).astype(np.int32)


@inline
def unpack_share(value: int) -> float:
    """A symbol's probability if its context did not back off."""
    return value / _SHARE_STEPS
