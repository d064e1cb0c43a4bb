"""Cutting the lines of a text table into fields, words and numbers."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UnsupportedError, UserError
from semdecode.decoder.tables.stored import Kind
from semdecode.kernels.jit import inline, kernel, routine
from semdecode.text.fields import NEWLINE, parse_float, skip_blanks, token_end
from semdecode.text.lines import Block

_BAR = ord("|")
_SOURCE, _TARGET, _SCORES, _ALIGNMENT, _COUNTS, _SPARSE = range(6)
_FINE, _MISSING_FIELD, _BAD_SCORE, _WRONG_COUNT, _HAS_SPARSE = range(5)


class Rows(NamedTuple):
    """The rows of a block, with text as (start, stop) spans of it. Blank lines and empty sources give no row."""

    lines: NDArray[np.int64]  # counted from the block's first
    words: NDArray[np.int64]  # (2, words, 2): of the sources, and of the targets
    lengths: NDArray[np.int64]  # (2, rows): likewise
    probabilities: NDArray[np.float64]  # (rows, columns)
    alignments: NDArray[np.int64]  # (rows, 2)


def parse_rows(block: Block, path: Path, columns: int, kind: Kind) -> Rows:
    data = block.data
    most = min(int(np.count_nonzero(data == NEWLINE)), len(data) // (2 * columns) + 1)
    rows = Rows(
        np.empty(most + 1, np.int64),
        np.empty((2, len(data) // 2, 2), np.int64),
        np.zeros((2, most + 1), np.int64),
        np.empty((most + 1, columns)),
        np.zeros((most + 1, 2), np.int64),
    )
    fault, count, first, second = _parse(data, rows, kind != "source-reordering", kind == "phrases")
    if fault == _FINE:
        return Rows(
            rows.lines[:count], rows.words, rows.lengths[:, :count], rows.probabilities[:count], rows.alignments[:count]
        )
    line = block.first_line + int(rows.lines[count])
    if fault == _HAS_SPARSE:
        raise UnsupportedError("sparse features in a phrase table", path, line)
    shape = "source ||| scores" if kind == "source-reordering" else "source ||| target ||| scores"
    if fault == _MISSING_FIELD:
        raise UserError(f"expected '{shape}'; the file is cut short or is not a text table", path, line)
    if fault == _WRONG_COUNT:
        message = f"{first} scores, but the configuration declares num-features={columns}; make the two agree"
        raise UserError(message, path, line)
    token = data[first:second].tobytes().decode()[:40]
    raise UserError(f"{token!r} is not a probability; expected '{shape}', with no negative score", path, line)


@kernel
def _parse(data: NDArray[np.uint8], rows: Rows, has_target: bool, has_alignment: bool) -> tuple[int, int, int, int]:
    """Fill `rows`. Returns a fault, the number of good rows before it, and two numbers that describe it."""
    columns = rows.probabilities.shape[1]
    row = line = at = source_words = target_words = 0
    while at < len(data):
        rows.lines[row] = line
        at = skip_blanks(data, at)
        is_skipped = data[at] == NEWLINE or _is_separator(data, at)
        field = _SOURCE
        while True:
            stop = _field_end(data, at)
            at = skip_blanks(data, at)
            if is_skipped:
                pass
            elif field <= _TARGET:
                first = source_words if field == _SOURCE else target_words
                rows.lengths[field, row] = _find_words(data, at, stop, rows.words, field, first)
            elif field == _SCORES:
                count = 0
                while at < stop:
                    end = min(token_end(data, at), stop)
                    probability = parse_float(data, at, end)
                    if not 0 <= probability < np.inf:
                        return _BAD_SCORE, row, at, end
                    if count < columns:
                        rows.probabilities[row, count] = probability
                    count += 1
                    at = skip_blanks(data, end)
                if count != columns:
                    return _WRONG_COUNT, row, count, 0
            elif field == _ALIGNMENT:
                rows.alignments[row, 0] = at
                rows.alignments[row, 1] = stop
            elif field == _SPARSE and has_alignment and at < stop:
                return _HAS_SPARSE, row, 0, 0
            if data[stop] == NEWLINE:
                break
            field += 2 if field == _SOURCE and not has_target else 1
            at = stop + 3
        if not is_skipped:
            if field < _SCORES:
                return _MISSING_FIELD, row, 0, 0
            source_words += rows.lengths[_SOURCE, row]
            target_words += rows.lengths[_TARGET, row]
            row += 1
        at = stop + 1
        line += 1
    return _FINE, row, 0, 0


@inline
def _is_separator(data: NDArray[np.uint8], at: int) -> bool:
    return bool(data[at] == _BAR and data[at + 1] == _BAR and data[at + 2] == _BAR)


@inline
def _field_end(data: NDArray[np.uint8], at: int) -> int:
    """As in Moses, three bars end a field even with no blanks around them."""
    while data[at] != NEWLINE and not _is_separator(data, at):
        at += 1
    return at


@routine
def _find_words(data: NDArray[np.uint8], at: int, stop: int, spans: NDArray[np.int64], side: int, first: int) -> int:
    word = first
    while at < stop:
        end = min(token_end(data, at), stop)
        spans[side, word, 0] = at
        spans[side, word, 1] = end
        at = skip_blanks(data, end)
        word += 1
    return word - first
