"""Writing a table as Moses text."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from semdecode.decoder.tables.filtering import usable_runs
from semdecode.decoder.tables.formatting import LONGEST_NUMBER, decimal_parts, put_number
from semdecode.decoder.tables.stored import SCORE_FLOOR, Kind
from semdecode.decoder.tables.table import Table
from semdecode.kernels.jit import inline, kernel
from semdecode.parallel import ordered_map
from semdecode.progress import progress
from semdecode.storage.atomic import atomic_file
from semdecode.text.corpus import Corpus
from semdecode.text.vocabulary import Vocabulary

_SPACE, _BAR, _NEWLINE = b" |\n"
_ROWS_PER_BLOCK = 1 << 14
_PUNCTUATION = len("||| " * 6)


class _Column(NamedTuple):
    """Words to print: those from starts[row] up to stops[row], in a vocabulary's text."""

    words: NDArray[np.int32]
    starts: NDArray[np.int64]
    stops: NDArray[np.int64]
    text: NDArray[np.uint8]
    offsets: NDArray[np.int64]

    @classmethod
    def of(cls, words: NDArray[np.int32], starts: NDArray[np.int64], stops: NDArray[np.int64], by: Vocabulary) -> Self:
        return cls(words, starts, stops, by.text, by.offsets)

    def size(self) -> int:
        """The bytes in all rows, with a blank after each word."""
        words = self.words[self.starts[0] : self.stops[-1]]
        ends = np.append(0, np.cumsum(self.offsets[words + 1] - self.offsets[words] + 1))
        return int((ends[self.stops - self.starts[0]] - ends[self.starts - self.starts[0]]).sum())


def export_table(
    table: Table,
    kind: Kind,
    path: Path,
    counts: NDArray[np.float32] | None = None,
    only_for: Corpus | None = None,
    threads: int = 1,
) -> int:
    """Write the rows in their order, which for a trained table is byte order, and return how many were written.

    The file is gzipped if its name ends in .gz. `counts` are those of `map_counts`. With `only_for`, the rows that
    cannot take part in translating that text are left out.
    """
    written = 0
    with atomic_file(path) as file, progress(f"writing {path.name}", unit=" rows") as advance:
        blocks = _row_blocks(table, only_for)
        for text, rows in ordered_map(lambda block: _format(table, kind, counts, *block), blocks, threads):
            file.write(text.data)
            written += rows
            advance(rows)
    return written


def _row_blocks(table: Table, only_for: Corpus | None) -> Iterator[tuple[NDArray[np.int64], NDArray[np.int64]]]:
    """Yield rows to write, and the run of each."""
    usable = None if only_for is None else usable_runs(table, only_for)
    for start in range(0, len(table.scores), _ROWS_PER_BLOCK):
        rows = np.arange(start, min(start + _ROWS_PER_BLOCK, len(table.scores)))
        runs = table.run_rows.searchsorted(rows, "right") - 1
        if usable is not None:
            rows, runs = rows[usable[runs]], runs[usable[runs]]
        if len(rows):
            yield rows, runs


def _format(
    table: Table, kind: Kind, counts: NDArray[np.float32] | None, rows: NDArray[np.int64], runs: NDArray[np.int64]
) -> tuple[NDArray[np.uint8], int]:
    logs = table.scores_of(rows).astype(np.float64)
    values = np.where(logs > SCORE_FLOOR, np.exp(logs), 0)
    numbers = decimal_parts(values if counts is None else np.hstack((values, counts[rows])))
    sources, targets = table.source_offsets, table.target_offsets
    columns = (
        _Column.of(table.source_words, sources[runs], sources[runs + 1], table.source_vocabulary),
        _Column.of(table.target_words, targets[rows], targets[rows + 1], table.target_vocabulary),
        _Column.of(table.alignments, rows, rows + (kind == "phrases"), table.alignment_vocabulary),
    )
    size = sum(column.size() for column in columns[: 3 if kind == "phrases" else 2])
    out = np.empty(size + len(rows) * (numbers.shape[1] * (LONGEST_NUMBER + 1) + _PUNCTUATION), np.uint8)
    size = _format_lines(*columns, numbers, logs.shape[1], kind != "source-reordering", kind == "phrases", out)
    return out[:size], len(rows)


@kernel
def _format_lines(
    sources: _Column,
    targets: _Column,
    alignments: _Column,
    numbers: NDArray[np.int32],
    scores: int,
    has_target: bool,
    has_alignment: bool,
    out: NDArray[np.uint8],
) -> int:
    """In each row of `numbers`, the first `scores` are scores and any others are counts."""
    at = 0
    for row in range(len(numbers)):
        at = _put_bars(out, _put_words(sources, row, out, at))
        if has_target:
            at = _put_bars(out, _put_words(targets, row, out, at))
        for number in range(numbers.shape[1]):
            at = put_number(numbers[row, number, 0], numbers[row, number, 1], out, at)
            out[at] = _SPACE
            at += 1
            if number == scores - 1 and has_alignment:
                at = _put_bars(out, _put_words(alignments, row, out, _put_bars(out, at)))
        if has_alignment:
            at = _put_bars(out, _put_bars(out, at))
        out[at - 1] = _NEWLINE
    return at


@inline
def _put_words(column: _Column, row: int, out: NDArray[np.uint8], at: int) -> int:
    for place in range(column.starts[row], column.stops[row]):
        word = column.words[place]
        for letter in range(column.offsets[word], column.offsets[word + 1]):
            out[at] = column.text[letter]
            at += 1
        out[at] = _SPACE
        at += 1
    return at


@inline
def _put_bars(out: NDArray[np.uint8], at: int) -> int:
    out[at] = out[at + 1] = out[at + 2] = _BAR
    out[at + 3] = _SPACE
    return at + 4
