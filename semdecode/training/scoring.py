"""From records of extracted pairs to a stored table with Moses's four scores, in three sorts.

Sorting by source gives the rows and all but c(e); sorting by target gives c(e); sorting by row puts that in place.
"""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from semdecode.decoder.tables.formatting import format_alignments
from semdecode.decoder.tables.stored import COUNTS, Phrases, TableWriter, floored_logs
from semdecode.parallel import ordered_map
from semdecode.storage.arrays import ArrayWriter
from semdecode.storage.records import Records, group_starts
from semdecode.storage.sorting import Resources, sort_blocks
from semdecode.text.interning import VocabularyBuilder
from semdecode.text.vocabulary import Vocabulary
from semdecode.training.good_turing import CLASSES, count_of_counts, discounted
from semdecode.training.lexical_weights import Variants, lexical_weights
from semdecode.training.pair_records import LINKS, ONE, SWAPPED, Alphabet, Layout, unpadded


class Rows(NamedTuple):
    """What further scores may be computed from."""

    sources: NDArray[np.int32]  # words, padded with -1
    links: NDArray[np.int32]  # a bit set of source positions for every target position
    counts: NDArray[np.int64]


ExtraScore: TypeAlias = Callable[[Rows], NDArray[Any]]
"""Gives the logarithm of a score for each row."""


class Dropped(Protocol):
    """The counts of pairs that get no row. They are asked for once all records have been read."""

    count_of_counts: NDArray[np.int64]

    def totals(self, side: int, words: NDArray[np.int32]) -> NDArray[np.int64]: ...


class Pairs(NamedTuple):
    """Consecutive rows of the table, with all the rows of their sources."""

    sources: Phrases
    targets: Phrases
    run_starts: NDArray[np.int64]  # the first row of each source, and lastly the number of rows
    alignments: tuple[NDArray[np.uint8], NDArray[np.int64]]  # text, and each row's span of it
    figures: NDArray[np.float64]  # by row: c(f), the dropped part of c(e), c(f,e), lex(f|e), lex(e|f), extra scores
    by_target: Records  # the target's field, room for the row's number, and the count
    variants: Variants
    tags: NDArray[np.int32]  # by variant


class Scorer:
    """For rules, `label` is the last word of both vocabularies. It closes every side, but records leave it out."""

    def __init__(
        self,
        source: Vocabulary,
        target: Vocabulary,
        source_length: int,
        target_length: int,
        label: str | None = None,
        extra_scores: Sequence[ExtraScore] = (),
    ) -> None:
        self.vocabularies = source, target
        self.alphabets = Alphabet.of(source, label or "|||"), Alphabet.of(target, label or "|||")
        self._extra_scores = extra_scores
        self._labels = (len(source) - 1, len(target) - 1) if label else None
        self.layout = Layout.of(*self.alphabets, source_length, target_length)

    def write_table(
        self,
        records: Iterable[Records],
        word_tables: NDArray[np.int64],
        folder: Path,
        resources: Resources,
        good_turing: bool,
        on_rows: Callable[[Pairs], None] | None = None,
        dropped: Dropped | None = None,
    ) -> int:
        """Fill a folder from records in `layout`, showing `on_rows` all rows in order. Returns their number."""
        resources = resources.share(0.5)  # one sort is read while the next is fed
        layout, alignments = self.layout, VocabularyBuilder()
        class_sizes = np.zeros(CLASSES, np.int64)

        def write_rows(writer: TableWriter, figures: IO[bytes]) -> Iterator[Records]:
            blocks = sort_blocks(records, layout.keys, resources, add_up=True, group=layout.source.stop)
            for pairs in ordered_map(lambda block: self._pairs(block, word_tables, dropped), blocks, resources.threads):
                pairs.by_target[:, -2] = writer.rows + np.arange(len(pairs.by_target))
                writer.append(pairs.sources, pairs.targets, alignments.intern(*pairs.alignments))
                figures.write(pairs.figures.data)
                class_sizes[:] += count_of_counts(pairs.figures[:, 2])
                if on_rows:
                    on_rows(pairs)
                yield pairs.by_target
            class_sizes[:] += dropped.count_of_counts if dropped else 0

        with (
            TableWriter(folder, "phrases", 4 + len(self._extra_scores)) as writer,
            ArrayWriter(folder, COUNTS, np.float32, (3,)) as counts,
            tempfile.TemporaryFile(dir=resources.scratch) as figures,
        ):
            by_target = sort_blocks(write_rows(writer, figures), layout.target.stop - layout.target.start, resources)
            for totals in sort_blocks(map(_target_totals, by_target), 1, resources):
                block = np.empty((len(totals), 5 + len(self._extra_scores)))
                figures.seek(counts.rows * block[0].nbytes)
                figures.readinto(block.data)
                source_count, dropped_count, count, inverse_weight, direct_weight, *extra = block.T
                target_count = totals[:, 1] / ONE + dropped_count
                counts.append(np.column_stack((target_count, source_count, count)))
                if good_turing:
                    count = discounted(count, class_sizes)
                scores = np.column_stack((count / target_count, inverse_weight, count / source_count, direct_weight))
                writer.scores.append(np.column_stack((floored_logs(scores), *extra)))
            printed = _sorted_as_strings(alignments.vocabulary()) if self._labels else alignments.vocabulary()
            writer.finish(*self.vocabularies, printed)
        return writer.rows

    def _pairs(self, records: Records, word_tables: NDArray[np.int64], dropped: Dropped | None) -> Pairs:
        layout = self.layout
        inside = layout.inside.read(records)
        starts = group_starts(records, layout.target.stop, inside[:, SWAPPED])
        firsts = records.take(starts[:-1], axis=0)
        sources = self.alphabets[0].words.take(layout.source.read(firsts))
        targets = self.alphabets[1].words.take(layout.target.read(firsts))
        variants = Variants(starts, inside[:, LINKS:-1].copy(), records[:, layout.keys].astype(np.int64))
        *weights, links = lexical_weights(sources, targets, variants, word_tables)
        counts = np.add.reduceat(variants.counts, starts[:-1])
        runs = group_starts(firsts, layout.source.stop)
        totals = np.stack((_group_totals(counts, runs), np.zeros_like(counts), counts))
        if dropped:
            totals[:2] += dropped.totals(0, sources), dropped.totals(1, targets)
        extra = (score(Rows(sources, links, counts)) for score in self._extra_scores)
        figures = np.column_stack((*totals / ONE, *weights, *extra))
        by_target = np.column_stack((firsts[:, layout.target.start : layout.target.stop], counts, counts))
        source_label, target_label = self._labels or (None, None)
        sides = unpadded(sources, source_label), unpadded(targets, target_label)
        return Pairs(*sides, runs, format_alignments(links), figures, by_target, variants, inside[:, -1])


def _group_totals(counts: NDArray[np.int64], starts: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each count, the sum over its group."""
    return np.repeat(np.add.reduceat(counts, starts[:-1]), np.diff(starts))


def _target_totals(records: Records) -> Records:
    """Each row's number and c(e)."""
    starts = group_starts(records, records.shape[1] - 2)
    return np.column_stack((records[:, -2], _group_totals(records[:, -1], starts)))


def _sorted_as_strings(alignments: Vocabulary) -> Vocabulary:
    """The same alignments, with their points in the order that Moses gives those of rules."""
    builder = VocabularyBuilder()
    builder.intern_words(" ".join(sorted(alignment.split())) for alignment in alignments)
    return builder.vocabulary()
