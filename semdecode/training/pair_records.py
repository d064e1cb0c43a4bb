"""Phrase pairs as records of a fixed width, whose order as integers is the byte order of their lines in a table.

A record's key has three fields: the source's symbols, the target's, and the inside. The inside says whether a rule
swaps its gaps; then it has a symbol for each target word, with a bit for each source word that it is linked to, and
lastly a tag. The one value is a count.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from semdecode.decoder.tables.stored import Phrases
from semdecode.kernels.jit import inline, kernel
from semdecode.storage.records import Records
from semdecode.text.vocabulary import Vocabulary

ONE = math.lcm(*range(1, 23))
"""A count of 1. Counts are fixed-point, so that fractions add up to the same sum in any order, common ones exactly."""

SWAPPED, LINKS = range(2)
"""Places in the inside."""

TAG_BITS = 4
_COLUMN_BITS = 63  # the sign stays clear


class Field(NamedTuple):
    """Symbols of equal size in the columns from `start` up to `stop`, the earlier ones in the higher bits."""

    start: int
    stop: int
    symbols: int
    bits: int

    @classmethod
    def at(cls, start: int, symbols: int, bits: int) -> Self:
        return cls(start, start - symbols // -(_COLUMN_BITS // bits), symbols, bits)

    def read(self, records: Records) -> NDArray[np.int32]:
        """A row of symbols for each record."""
        symbols = np.empty((len(records), self.symbols), np.int32)
        _unpack(records, self, symbols)
        return symbols


class Alphabet(NamedTuple):
    """A symbol for each word: its rank in byte order. `end`, the rank of what follows a phrase, pads short ones."""

    symbols: NDArray[np.int32]  # by word
    words: NDArray[np.int32]  # by symbol; -1 for `end`
    end: int

    @classmethod
    def of(cls, vocabulary: Vocabulary, follower: str) -> Self:
        spellings = [f"{word} " for word in (*vocabulary, follower)]  # code points sort as their UTF-8 does
        words = np.array(sorted(range(len(spellings)), key=spellings.__getitem__), np.int32)
        symbols = words.argsort().astype(np.int32)
        words[symbols[-1]] = -1
        return cls(symbols[:-1], words, int(symbols[-1]))

    @property
    def bits(self) -> int:
        return max(len(self.symbols).bit_length(), 1)


class Layout(NamedTuple):
    source: Field
    target: Field
    inside: Field

    @classmethod
    def of(cls, source: Alphabet, target: Alphabet, source_length: int, target_length: int) -> Self:
        sources = Field.at(0, source_length, source.bits)
        targets = Field.at(sources.stop, target_length, target.bits)
        return cls(sources, targets, Field.at(targets.stop, LINKS + target_length + 1, max(source_length, TAG_BITS)))

    @property
    def keys(self) -> int:
        """The number of key columns, which is also the count's column."""
        return self.inside.stop


def unpadded(words: NDArray[np.int32], label: int | None = None) -> Phrases:
    """The phrases in rows of words that are padded with -1, each closed by the word `label` if there is one."""
    if label is not None:
        words = np.column_stack((words, np.full(len(words), label, np.int32)))
    is_word = words >= 0
    return Phrases(words[is_word], np.einsum("ij->i", is_word.view(np.int8)).astype(np.int64))


@inline
def pack(symbols: NDArray[np.int32], start: int, stop: int, pad: int, field: Field, out: Records, row: int) -> None:
    """Put symbols[start:stop] into a field of out[row], padding it."""
    last = start + field.symbols
    for column in range(field.start, field.stop):
        value, shift = 0, _COLUMN_BITS - field.bits
        while shift >= 0 and start < last:
            value |= (symbols[start] if start < stop else pad) << shift
            start += 1
            shift -= field.bits
        out[row, column] = value


@kernel
def _unpack(records: Records, field: Field, symbols: NDArray[np.int32]) -> None:
    for row in range(len(records)):
        column, shift = field.start, _COLUMN_BITS
        for at in range(field.symbols):
            if shift < field.bits:
                column, shift = column + 1, _COLUMN_BITS
            shift -= field.bits
            symbols[row, at] = (records[row, column] >> shift) & ((1 << field.bits) - 1)
