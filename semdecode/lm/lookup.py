"""Finding words and n-grams in a probing model, from kernels."""

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.arena import view
from semdecode.kernels.intrinsics import multiply_high, prefetch
from semdecode.kernels.jit import inline
from semdecode.kernels.structs import Ptr, Struct, f32, i32, i64, u8
from semdecode.lm.probing import ProbingModel

UNKNOWN = 0
"""The id of <unk>."""

_NEGATIVE_ZERO = -(2**31)
_IMPOSSIBLE = 1e4  # in place of infinity, so that a sentence with such a word still has a best translation


class Buckets(Struct):
    records: Ptr[u8]
    count: i64
    record_size: i64
    reciprocal: i64  # (2**64 - 1) // count, which saves a division per lookup


class Lm(Struct):
    order: i64
    has_rest_costs: i64
    vocabulary: Buckets
    ngrams: Ptr[Buckets]  # ngrams[n - 1] holds the n-grams


class Ngram(Struct):
    """A record of the file. A unigram has no key, and the top order nothing after the probability."""

    key: i64
    flagged_prob: f32
    backoff: f32
    rest: f32


class _Bits(Struct):
    """A record with its floats read as integers. In the vocabulary, `first` is the word id."""

    key: i64
    first: i32
    second: i32


def bind_buckets(records: NDArray[np.uint8], count: int, record_size: int) -> Buckets:
    reciprocal = int(np.uint64((2**64 - 1) // count).view(np.int64))
    return Buckets(records=records, count=count, record_size=record_size, reciprocal=reciprocal)


def bind_lm(model: ProbingModel) -> Lm:
    vocabulary, *ngrams = (
        bind_buckets(model.data[section.offset :], section.records, section.record_size)
        for section in (model.vocabulary, *model.ngrams)
    )
    return Lm(order=model.order, has_rest_costs=model.has_rest_costs, vocabulary=vocabulary, ngrams=ngrams)


@inline
def _home(buckets: Buckets, key: int) -> int:
    """The unsigned key modulo the number of buckets."""
    slot = key - multiply_high(key, buckets.reciprocal) * buckets.count
    return slot - buckets.count if slot >= buckets.count else slot


@inline
def prefetch_key(buckets: Buckets, key: int) -> None:
    prefetch(buckets.records + _home(buckets, key) * buckets.record_size)


@inline
def find(buckets: Buckets, key: int) -> tuple[bool, Ngram]:
    """Whether the key is stored; then its record, or else the empty bucket where it would go."""
    slot = _home(buckets, key)
    record = view(buckets.records + slot * buckets.record_size, Ngram)
    left = buckets.count  # a damaged file may have no empty bucket
    while record.key != key and record.key != 0 and left > 0:
        slot = slot + 1 if slot + 1 < buckets.count else 0
        record = view(buckets.records + slot * buckets.record_size, Ngram)
        left -= 1
    return record.key == key, record


@inline
def word_id(lm: Lm, word_hash: int) -> int:
    found, record = find(lm.vocabulary, word_hash)
    word = view(record, _Bits).first
    return word if found and 0 <= word < lm.ngrams[0].count else UNKNOWN


@inline
def unigram(lm: Lm, word: int) -> Ngram:
    return view(lm.ngrams[0].records + (word * lm.ngrams[0].record_size - 8), Ngram)


@inline
def log10_prob(ngram: Ngram) -> float:
    return -min(abs(ngram.flagged_prob), _IMPOSSIBLE)


@inline
def log10_rest(lm: Lm, ngram: Ngram) -> float:
    """What to charge for the n-gram's last word while more history may yet come."""
    return ngram.rest if lm.has_rest_costs else log10_prob(ngram)


@inline
def extends_left(ngram: Ngram) -> bool:
    return view(ngram, _Bits).first >= 0


@inline
def extends_right(ngram: Ngram) -> bool:
    return view(ngram, _Bits).second != _NEGATIVE_ZERO
