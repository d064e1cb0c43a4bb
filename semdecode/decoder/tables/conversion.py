"""Converting a text table to the stored form, a block of lines at a time."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from moses_wrappers.links import format_links, parse_links
from semdecode.decoder.tables.labels import is_label
from semdecode.decoder.tables.parsing import parse_rows
from semdecode.decoder.tables.rule_checks import first_bad_rule, label_positions
from semdecode.decoder.tables.stored import Kind, Phrases, TableWriter, floored_logs
from semdecode.text.interning import VocabularyBuilder
from semdecode.text.lines import read_blocks

_MALFORMED = 2**31 - 1  # as a position, it lies outside every phrase

_Reading = tuple[str, int, int]


def convert_table(path: Path, folder: Path, columns: int, kind: Kind, factor_delimiter: str) -> None:
    """Fill `folder` from a text table. Only the vocabularies are held in memory."""

    def read_word(word: str) -> _Reading:
        # With one factor, Moses reads a|b as a in a phrase table, but keeps it whole in a reordering table.
        word = word.split(factor_delimiter)[0] if factor_delimiter and kind == "phrases" else word
        return word, is_label(word), is_label(word) and "][" not in word

    sides, alignments = (_Strings(read_word), _Strings(read_word)), _Strings(_read_alignment)
    with TableWriter(folder, kind, columns) as writer:
        for block in read_blocks(path):
            rows = parse_rows(block, path, columns, kind)
            phrases, limits, labels, closing = [], [], [], []
            for strings, spans, lengths in zip(sides, rows.words, rows.lengths, strict=True):
                words, notes = strings.read(block.data, spans[: lengths.sum()])
                phrases.append(Phrases(words, np.ascontiguousarray(lengths)))
                labels.append(label_positions(notes[:, 0], lengths))
                closing.append(label_positions(notes[:, 1], lengths))
                limits.append(lengths - (labels[-1] < 0))
            ids = None
            if kind == "phrases":
                ids, last_positions = alignments.read(block.data, rows.alignments)
                for row in np.flatnonzero((last_positions >= np.column_stack(limits)).any(axis=1))[:1]:
                    text = block.data[slice(*rows.alignments[row])].tobytes().decode().strip()[:80]
                    message = (
                        f"the alignment {text!r} does not fit {limits[0][row]} source and {limits[1][row]} target"
                        " words; expected points such as 0-0, counted from 0, in the field after the scores"
                    )
                    raise UserError(message, path, block.first_line + int(rows.lines[row]))
                if fault := first_bad_rule(
                    labels[0], labels[1], closing[0] | closing[1], ids, alignments.clean.vocabulary()
                ):
                    raise UserError(fault[1], path, block.first_line + int(rows.lines[fault[0]]))
            writer.append(phrases[0], phrases[1], ids)
            writer.scores.append(floored_logs(rows.probabilities))
        writer.finish(*(strings.clean.vocabulary() for strings in (*sides, alignments)))


def _read_alignment(text: str) -> _Reading:
    """An alignment with single blanks and no repeats, and its last source and target position."""
    try:
        links = dict.fromkeys(parse_links(text))
    except UserError:
        return "", _MALFORMED, _MALFORMED
    sources, targets = zip((-1, -1), *links, strict=True)
    return format_links(links), max(sources), max(targets)


class _Strings:
    """Interns strings in a clean form. Python looks at each distinct one once, and notes two numbers about it."""

    def __init__(self, read: Callable[[str], _Reading]) -> None:
        self.clean = VocabularyBuilder()
        self._read = read
        self._raw = VocabularyBuilder()
        self._known = np.empty((1, 3), np.int32)  # per raw string: the clean id and the notes

    def read(self, data: NDArray[np.uint8], spans: NDArray[np.int64]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        before = len(self._raw)
        ids = self._raw.intern(data, spans)
        raw = self._raw.vocabulary()
        if len(raw) > len(self._known):
            self._known = np.resize(self._known, (2 * len(raw), 3))
        if len(raw) > before:
            strings, *notes = zip(*(self._read(raw[new]) for new in range(before, len(raw))), strict=True)
            self._known[before : len(raw)] = np.column_stack((self.clean.intern_words(strings), *notes))
        known = self._known.take(ids, axis=0)
        return known[:, 0], known[:, 1:]
