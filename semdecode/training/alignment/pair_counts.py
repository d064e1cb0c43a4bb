"""How often two word forms were linked, in a table of fixed size.

A pair hashes to a bucket of one cache line. A slot holds part of the hash above a fixed-point count, so a look-up has
no branches. A new pair in a full bucket replaces the rarest one: memory is bounded, and what is lost matters least.
"""

import numpy as np

from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.intrinsics import multiply_high, shift_right
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.pages import huge_pages
from semdecode.kernels.structs import Ptr, Struct, i64

_BUCKET_SLOTS = 8
_COUNT_BITS = 42
_COUNT_MASK = (1 << _COUNT_BITS) - 1
_UNIT = 4096  # the stored value of a count of 1


class PairCounts(Struct):
    slots: Ptr[i64]
    buckets: i64


def empty_pair_counts(capacity: int) -> PairCounts:
    """A table for `capacity` pairs, at 8 bytes each."""
    buckets = -(-capacity // _BUCKET_SLOTS)
    return PairCounts(slots=huge_pages(8 * _BUCKET_SLOTS * buckets).view(np.int64), buckets=buckets)


@inline
def pair_key(source_form: int, target_form: int) -> int:
    return extend_key(extend_key(EMPTY_KEY, source_form), target_form)


@inline
def bucket_of(table: PairCounts, key: int) -> Ptr[i64]:
    return table.slots + _BUCKET_SLOTS * multiply_high(key, table.buckets)


@inline
def _signature(key: int) -> int:
    """Bits of the key that do not choose the bucket, in their place above the count."""
    return shift_right(key, 16) << _COUNT_BITS


@inline
def pair_count(table: PairCounts, key: int) -> float:
    bucket, signature = bucket_of(table, key), _signature(key)
    found = 0
    for slot in range(_BUCKET_SLOTS):
        rest = bucket[slot] ^ signature
        found |= rest if shift_right(rest, _COUNT_BITS) == 0 else 0
    return found / _UNIT


@routine
def add_pair_count(table: PairCounts, key: int, count: float) -> None:
    bucket, signature, amount = bucket_of(table, key), _signature(key), int(count * _UNIT + 0.5)
    rarest = 0
    for slot in range(_BUCKET_SLOTS):
        if bucket[slot] & ~_COUNT_MASK == signature:
            bucket[slot] += amount
            return
        if bucket[slot] & _COUNT_MASK < bucket[rarest] & _COUNT_MASK:
            rarest = slot
    bucket[rarest] = signature | amount
