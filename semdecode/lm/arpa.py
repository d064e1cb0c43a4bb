"""Read ARPA files, as KenLM, SRILM and IRSTLM write them."""

import itertools
import logging
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.kernels.hashing import hash_word
from semdecode.kernels.jit import kernel
from semdecode.lm.markers import END_WORD, SENTENCE_END, SENTENCE_START, START_WORD, UNKNOWN_WORDS
from semdecode.lm.ngrams import BATCH_SIZE, MAX_ORDER, Ngrams, NgramStream
from semdecode.lm.probing_writer import word_table
from semdecode.lm.scratch import Scratch
from semdecode.text.fields import NEWLINE, parse_float, skip_blanks, token_end
from semdecode.text.lines import Block, read_blocks

MISSING_UNKNOWN_LOG10_PROB = -100.0
"""What <unk> gets in a file that lacks it, as in KenLM."""

_MAX_PREAMBLE_LINES = 100_000
_MAX_NGRAMS_PER_BYTE = 250  # gzip shrinks nothing more than about 1000 times, and a line has at least 4 bytes
_COUNT_LINE = re.compile(r"ngram\s+(\d{1,9})\s*=\s*(\d{1,18})")
_WORD = re.compile(r"[^ \t\r\0]+")
_LINE = re.compile(rb"[^\n]*")

_log = logging.getLogger(__name__)


class _Entries(NamedTuple):
    """Some n-gram lines of the current block."""

    hashes: NDArray[np.int64]  # a row of words for each
    weights: NDArray[np.float32]  # log10 probability and back-off
    starts: NDArray[np.int64]


class _Reader:
    """A position in the file, from which headings are read one by one and n-grams in batches."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._blocks = read_blocks(path)
        self._block = Block(np.empty(0, np.uint8), 1)
        self._at = self._last_start = 0

    def next_line(self) -> str | None:
        """The next line that is not blank, with single spaces between its words. None at the end of the file."""
        while self._has_more():
            self._last_start = self._at
            line = self._line_at(self._at)
            self._at += len(line) + 1
            if words := _WORD.findall(line.decode()):
                return " ".join(words)
        return None

    def entries(self, order: int) -> Iterator[_Entries]:
        """Read up to the first line that is not an n-gram of this order."""
        while self._has_more():
            hashes, weights = np.empty((BATCH_SIZE, order), np.int64), np.empty((BATCH_SIZE, 2), np.float32)
            starts = np.empty(BATCH_SIZE, np.int64)
            rows, self._at = _parse_entries(self._block.data, self._at, hashes, weights, starts)
            if rows:
                self._last_start = starts[rows - 1]
                yield _Entries(hashes[:rows], weights[:rows], starts[:rows])
            elif self._at < len(self._block.data):
                return

    def words_at(self, start: int) -> list[str]:
        return _WORD.findall(self._line_at(start).decode())

    def error(self, message: str, start: int | None = None) -> UserError:
        """An error in the line last read, or in the one that starts at an offset in the current block."""
        before = self._block.data[: self._last_start if start is None else start]
        return UserError(message, self.path, self._block.first_line + int(np.count_nonzero(before == NEWLINE)))

    def _line_at(self, start: int) -> bytes:
        return next(_LINE.finditer(self._block.data.data, start))[0]

    def _has_more(self) -> bool:
        if self._at == len(self._block.data) and (block := next(self._blocks, None)):
            self._block, self._at, self._last_start = block, 0, 0
        return self._at < len(self._block.data)


def read_arpa(path: Path, scratch: Scratch) -> NgramStream:
    """Read up to the end of the unigrams at once, and the rest as the stream is consumed."""
    reader = _Reader(path)
    counts = _read_counts(reader)
    word_hashes, unigrams = _read_unigrams(reader, counts)
    longer = _read_longer(reader, counts, word_hashes, scratch)
    return NgramStream((len(word_hashes), *counts[1:]), word_hashes, itertools.chain([unigrams], longer))


def _read_counts(reader: _Reader) -> list[int]:
    """Read up to the heading of the unigrams."""
    if "\\data\\" not in itertools.islice(iter(reader.next_line, None), _MAX_PREAMBLE_LINES):
        raise UserError("has no \\data\\ line, so it is not an ARPA file; give one, or a KenLM binary", reader.path)
    counts: list[int] = []
    while (line := reader.next_line()) != "\\1-grams:" or not counts:
        found = _COUNT_LINE.fullmatch(line or "")
        if not found or int(found[1]) != len(counts) + 1:
            raise _unexpected(reader, line, f"'ngram {len(counts) + 1}=COUNT'" + (" or \\1-grams:" if counts else ""))
        counts.append(int(found[2]))
        if len(counts) > MAX_ORDER:
            raise reader.error(f"the order is above the limit of {MAX_ORDER}")
        if reader.path.is_file() and counts[-1] > _MAX_NGRAMS_PER_BYTE * reader.path.stat().st_size:
            raise reader.error("the file is too short to hold so many n-grams; copy it again, or correct the count")
    return counts


def _read_unigrams(reader: _Reader, counts: list[int]) -> tuple[NDArray[np.int64], Ngrams]:
    """Number the words in the order of the file, after <unk>."""
    default = np.array([[MISSING_UNKNOWN_LOG10_PROB, 0]], np.float32)
    parts = [(np.array(UNKNOWN_WORDS[:1], np.int64), default)]
    parts += [(entries.hashes.ravel(), entries.weights) for entries in _read_section(reader, 1, counts)]
    hashes, weights = map(np.concatenate, zip(*parts, strict=True))
    for marker, marker_hash in (START_WORD, SENTENCE_START), (END_WORD, SENTENCE_END):
        if marker_hash not in hashes:
            raise reader.error(f"the 1-grams that end here lack {marker}; estimate the model with sentence markers")
    is_unknown = np.isin(hashes, UNKNOWN_WORDS)
    if not is_unknown[1:].any():
        _log.warning("%s lacks <unk>, so unknown words get the log10 probability %g", reader.path, default[0, 0])
    by_id = np.append(np.flatnonzero(is_unknown)[-1], np.flatnonzero(~is_unknown))
    return hashes[by_id], Ngrams(np.arange(len(by_id), dtype=np.int32)[:, None], *weights[by_id].T)


def _read_longer(
    reader: _Reader, counts: list[int], word_hashes: NDArray[np.int64], scratch: Scratch
) -> Iterator[Ngrams]:
    vocabulary = word_table(word_hashes, 4.0, scratch)
    for order in range(2, len(counts) + 1):
        for entries in _read_section(reader, order, counts):
            words = vocabulary.fetch(entries.hashes.ravel()).reshape(-1, order)
            if not words.all():
                for row, column in np.argwhere((words == 0) & ~np.isin(entries.hashes, UNKNOWN_WORDS)):
                    word = reader.words_at(entries.starts[row])[1 + column]
                    message = f"the word {word[:60]!r} is not among the 1-grams, which must list every word"
                    raise reader.error(message, entries.starts[row])
            yield Ngrams(words, *entries.weights.T)
    if reader.next_line() is not None:
        raise reader.error("there is text after \\end\\; remove it")


def _read_section(reader: _Reader, order: int, counts: list[int]) -> Iterator[_Entries]:
    """Read the n-grams of an order and the heading that follows them."""
    seen, declared = 0, counts[order - 1]
    for entries in reader.entries(order):
        _check_weights(reader, entries, is_top=order == len(counts) > 1)
        seen += len(entries.starts)
        yield entries
    line, heading = reader.next_line(), "\\end\\" if order == len(counts) else f"\\{order + 1}-grams:"
    if line != heading:
        entry = f"a log10 probability, {order} word{'s' * (order > 1)} and perhaps a back-off"
        raise _unexpected(reader, line, entry if seen < declared else heading)
    if seen != declared:
        found = f"{seen} {order}-grams end here, but the header declares {declared}"
        raise reader.error(f"{found}; if no line was lost, change it to 'ngram {order}={seen}'")


def _check_weights(reader: _Reader, entries: _Entries, is_top: bool) -> None:
    log10_probs, log10_backoffs = entries.weights.T
    faults = [
        (log10_probs > 0, "the log10 probability is positive, which Moses refuses too; change it to 0"),
        (np.isinf(log10_backoffs), "the back-off is infinite, which Moses refuses too; change it to -99"),
        ((log10_backoffs != 0) & is_top, "an n-gram of the highest order cannot have a back-off; remove it"),
    ]
    for is_faulty, message in faults:
        if is_faulty.any():
            raise reader.error(message, entries.starts[is_faulty.argmax()])


def _unexpected(reader: _Reader, line: str | None, expected: str) -> UserError:
    if line is None:
        return reader.error(f"the file is cut short: expected {expected} after this line; copy or make it again")
    return reader.error(f"expected {expected}, but found '{line[:80]}'; the file is damaged or cut short")


@kernel
def _parse_entries(
    data: NDArray[np.uint8], at: int, hashes: NDArray[np.int64], weights: NDArray[np.float32], starts: NDArray[np.int64]
) -> tuple[int, int]:
    """Fill rows from the lines at `at`, up to one that is neither blank nor an n-gram. Gives their number and end."""
    rows, order = 0, hashes.shape[1]
    while rows < len(starts) and at < len(data):
        starts[rows], weights[rows, 1] = at, 0.0
        fields = 0
        at = skip_blanks(data, at)
        while data[at] != NEWLINE:
            stop = token_end(data, at)
            if 0 < fields <= order:
                hashes[rows, fields - 1] = hash_word(data, at, stop)
            else:
                weights[rows, min(fields, 1)] = parse_float(data, at, stop)
            fields += 1
            at = skip_blanks(data, stop)
        if fields > 0:
            if not order < fields <= order + 2 or math.isnan(weights[rows, 0]) or math.isnan(weights[rows, 1]):
                return rows, starts[rows]
            rows += 1
        at += 1
    return rows, at
