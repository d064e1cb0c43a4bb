"""Turning words into ids."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.hashing import hash_word
from semdecode.kernels.intrinsics import multiply_high
from semdecode.kernels.jit import kernel
from semdecode.text.vocabulary import Vocabulary


class VocabularyBuilder:
    """Numbers words in order of first appearance. Words are told apart by their 64-bit hashes, as in the decoder."""

    def __init__(self) -> None:
        self._size = 0
        self._text = np.empty(1 << 12, np.uint8)
        self._offsets = np.zeros(1 << 9, np.int64)
        self._hashes = np.empty(len(self._offsets) - 1, np.int64)
        self._slots = np.full(2 * len(self._offsets), -1, np.int32)

    def __len__(self) -> int:
        return self._size

    def intern(self, data: NDArray[np.uint8], spans: NDArray[np.int64]) -> NDArray[np.int32]:
        """The ids of the words data[start:stop], for each row (start, stop) of `spans`."""
        ids = np.empty(len(spans), np.int32)
        done = 0
        while True:
            added, self._size = _intern(
                data, spans[done:], ids[done:], self._slots, self._text, self._offsets, self._hashes, self._size
            )
            done += added
            if done == len(spans):
                return ids
            self._grow()

    def intern_words(self, words: Iterable[str]) -> NDArray[np.int32]:
        encoded = [word.encode() for word in words]
        offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        return self.intern(np.frombuffer(bytearray().join(encoded), np.uint8), _spans(offsets))

    def vocabulary(self) -> Vocabulary:
        """The words so far. Adding more does not change it."""
        size = self._size
        return Vocabulary(self._text[: self._offsets[size]], self._offsets[: size + 1], self._hashes[:size])

    def _grow(self) -> None:
        if self._size < len(self._hashes):
            self._text = np.resize(self._text, 2 * len(self._text))
            return
        known = self.vocabulary()
        self._size = 0
        self._offsets = np.zeros(2 * len(self._offsets), np.int64)
        self._hashes = np.empty(len(self._offsets) - 1, np.int64)
        self._slots = np.full(2 * len(self._offsets), -1, np.int32)
        self.intern(known.text, _spans(known.offsets))


def _spans(offsets: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.column_stack((offsets[:-1], offsets[1:]))


@kernel
def _intern(
    data: NDArray[np.uint8],
    spans: NDArray[np.int64],
    ids: NDArray[np.int32],
    slots: NDArray[np.int32],
    text: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    hashes: NDArray[np.int64],
    size: int,
) -> tuple[int, int]:
    """Fill `ids` until a new word finds no room. Returns how many were filled, and the vocabulary's size."""
    for word in range(len(spans)):
        start, stop = spans[word, 0], spans[word, 1]
        key = hash_word(data, start, stop)
        slot = multiply_high(key, len(slots))
        while slots[slot] >= 0 and hashes[slots[slot]] != key:
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            end = offsets[size]
            if size == len(hashes) or end + stop - start > len(text):
                return word, size
            for at in range(stop - start):
                text[end + at] = data[start + at]
            offsets[size + 1] = end + stop - start
            hashes[size] = key
            slots[slot] = size
            size += 1
        ids[word] = slots[slot]
    return len(spans), size
