"""What the chart search relies on in a rule table."""

import functools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UnsupportedError
from moses_wrappers.links import parse_links
from semdecode.decoder.tables.labels import GAP, LABEL, SENTENCE_GAP, SENTENCE_LABEL, is_label
from semdecode.decoder.tables.table import Table
from semdecode.text.vocabulary import Vocabulary

_LABELS = {LABEL, GAP, SENTENCE_GAP}
_LAST_GAP = 61  # positions of gaps are kept as bits


def holds_rules(table: Table) -> bool:
    """Judged by the first row."""
    return len(table.scores) > 0 and is_label(table.source_vocabulary[table.source_words[table.source_offsets[1] - 1]])


def require_plain_labels(table: Table, path: Path) -> None:
    for vocabulary, known in (table.source_vocabulary, _LABELS), (table.target_vocabulary, {*_LABELS, SENTENCE_LABEL}):
        bracketed = np.flatnonzero(vocabulary.text.take(vocabulary.offsets[:-1], mode="clip") == ord("["))
        for word in map(vocabulary.__getitem__, bracketed.tolist()):
            if is_label(word) and word not in known:
                raise UnsupportedError(f"syntactic labels other than X and S, such as {word}", path)


def label_positions(flags: NDArray[np.int32], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """Per row, a bit for each gap, and the sign bit if it ends in a label. Takes a flag for each word."""
    stops = lengths.cumsum()
    words = np.flatnonzero(flags)
    rows = stops.searchsorted(words, "right")
    positions = np.minimum(words - (stops - lengths)[rows], _LAST_GAP + 1)
    bits = np.zeros(len(lengths), np.int64)
    np.bitwise_or.at(bits, rows, np.int64(1) << np.where(words + 1 == stops[rows], 63, positions))
    return bits


def first_bad_rule(
    source: NDArray[np.int64],
    target: NDArray[np.int64],
    closing: NDArray[np.int64],
    alignments: NDArray[np.int32],
    texts: Vocabulary,
) -> tuple[int, str] | None:
    """The row and the fault of the first rule whose gaps do not pair up.

    The sides are `label_positions`, and `closing` has those of the labels that can only close a side.
    """
    rules = np.flatnonzero(source < 0)
    for row in rules[closing[rules] << 1 != 0][:1]:
        return int(row), f"a label such as {LABEL} can only end a side; write a gap as {GAP}"
    shapes = list(zip(source[rules].tolist(), target[rules].tolist(), alignments[rules].tolist(), strict=True))
    for shape in dict.fromkeys(shapes):
        if fault := _fault(shape[0], shape[1], texts[shape[2]]):
            return int(rules[shapes.index(shape)]), fault
    return None


@functools.lru_cache(1 << 16)
def _fault(source: int, target: int, alignment: str) -> str | None:
    if target >= 0:
        return "the source side ends in a label such as [X], so the target side must too"
    source_gaps, target_gaps = ([at for at in range(63) if bits >> at & 1] for bits in (source, target))
    if max(source_gaps + target_gaps, default=0) > _LAST_GAP:
        return f"a gap stands after more than {_LAST_GAP} words; remove this rule"
    pairs = [(left, right) for left, right in parse_links(alignment) if left in source_gaps or right in target_gaps]
    if sorted(left for left, _ in pairs) != source_gaps or sorted(right for _, right in pairs) != target_gaps:
        return f"the alignment {alignment!r} must pair each gap of the source side with one gap of the target side"
    return None
