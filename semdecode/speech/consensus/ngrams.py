"""The distinct n-grams in each of many lists of sentences."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from semdecode.evaluation.bleu import ORDER
from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.intrinsics import shift_right
from semdecode.kernels.jit import inline, kernel
from semdecode.text.corpus import Corpus

Indices = NDArray[np.int64]

# A slot of the hash table of one list: an n-gram's first item plus one, and its latest item and sentence.
_HEAD, _LATEST, _SENTENCE = range(3)


class Ngrams(NamedTuple):
    """A column for each fact about the items.

    An item is the first, second or a later occurrence of an n-gram in any sentence of one list. So two sentences share
    as many items as BLEU's clipping gives them matches.
    """

    keys: Indices  # the hash of the words, which is the same in all lists
    names: Indices  # the hash of the words, the occurrence and the list
    lists: Indices
    orders: Indices  # the number of words, less one
    repeats: Indices  # 0 for a first occurrence
    prefixes: Indices  # an item without the last word; for a single word, itself
    suffixes: Indices  # and one without the first
    following: Indices  # the next occurrence, or 0


def find_ngrams(sentences: Corpus, starts: Indices) -> tuple[Ngrams, csr_array]:
    """The items of the lists that `starts` delimits, and a matrix with a 1 where a sentence (row) holds an item."""
    offsets, room = np.array(sentences.offsets), ORDER * len(sentences.words)
    ngrams = Ngrams(*(np.empty(room, np.int64) for _ in Ngrams._fields))
    table = np.empty((4 * ORDER * int(np.diff(offsets[starts]).max()) + 2, 3), np.int64)
    items, ends = np.empty(room, np.int32), np.zeros(len(offsets), np.int32)
    hashes = sentences.vocabulary.hashes[sentences.words]
    count = _find(hashes, offsets, starts, table, np.empty((2, ORDER), np.int64), ngrams, items, ends)
    held = csr_array((np.ones(ends[-1], np.float32), items[: ends[-1]], ends), shape=(len(sentences), count))
    return Ngrams(*(column[:count].copy() for column in ngrams)), held


@kernel
def _find(
    hashes: Indices,
    offsets: Indices,
    starts: Indices,
    table: Indices,
    recent: Indices,
    ngrams: Ngrams,
    items: NDArray[np.int32],
    ends: NDArray[np.int32],
) -> int:
    """Return the number of items. A row of `recent` holds those that end at an even or an odd position, by order."""
    count = used = 0
    for number in range(len(starts) - 1):
        size = 2
        while size < 2 * ORDER * (offsets[starts[number + 1]] - offsets[starts[number]]):
            size *= 2
        for slot in range(size):
            table[slot, _HEAD] = 0
        for sentence in range(starts[number], starts[number + 1]):
            for at in range(offsets[sentence], offsets[sentence + 1]):
                for order in range(min(ORDER, at - offsets[sentence] + 1)):
                    prefix = recent[1 - at % 2, order - 1] if order else count
                    key = extend_key(ngrams.keys[prefix] if order else EMPTY_KEY, hashes[at])
                    item, repeat = _occurrence(table, size, ngrams, key, sentence, count)
                    if item == count:
                        ngrams.keys[item], ngrams.names[item] = key, extend_key(extend_key(key, repeat), number)
                        ngrams.lists[item], ngrams.orders[item], ngrams.repeats[item] = number, order, repeat
                        ngrams.prefixes[item], ngrams.following[item] = prefix, 0
                        ngrams.suffixes[item] = recent[at % 2, order - 1] if order else item
                        count += 1
                    recent[at % 2, order] = items[used] = item
                    used += 1
            ends[sentence + 1] = used
    return count


@inline
def _occurrence(table: Indices, size: int, ngrams: Ngrams, key: int, sentence: int, new: int) -> tuple[int, int]:
    """The item for one more occurrence of an n-gram in a sentence, `new` if there is none yet, and its repeat."""
    slot = shift_right(key, 32) & (size - 1)
    while table[slot, _HEAD] and ngrams.keys[table[slot, _HEAD] - 1] != key:
        slot = (slot + 1) & (size - 1)
    repeat = 0
    if not table[slot, _HEAD]:
        table[slot, _HEAD] = new + 1
    elif table[slot, _SENTENCE] == sentence:
        latest = table[slot, _LATEST]
        ngrams.following[latest] = ngrams.following[latest] or new
        repeat = ngrams.repeats[latest] + 1
    table[slot, _LATEST] = ngrams.following[table[slot, _LATEST]] if repeat else table[slot, _HEAD] - 1
    table[slot, _SENTENCE] = sentence
    return int(table[slot, _LATEST]), repeat
