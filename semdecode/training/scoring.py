"""From records of extracted pairs to a stored table with Moses's four scores, in three sorts.

Sorting by source gives the rows and all but c(e); sorting by target gives c(e); sorting by row puts that in place.
"""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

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
from semdecode.training.lexical_weights import Variants, lexical_weights
from semdecode.training.pair_records import ONE, Alphabet, Layout, unpadded

_LARGEST_DISCOUNTED = 8


class Pairs(NamedTuple):
    """Consecutive rows of the table, with all the rows of their sources."""

    sources: Phrases
    targets: Phrases
    run_starts: NDArray[np.int64]  # the first row of each source, and lastly the number of rows
    alignments: tuple[NDArray[np.uint8], NDArray[np.int64]]  # text, and each row's span of it
    figures: NDArray[np.float64]  # (rows, 4): c(f), c(f,e), lex(f|e), lex(e|f)
    by_target: Records  # the target's field, room for the row's number, and the count
    variants: Variants
    tags: NDArray[np.int32]  # by variant


class Scorer:
    def __init__(self, source: Vocabulary, target: Vocabulary, source_length: int, target_length: int) -> None:
        self.vocabularies = source, target
        self.alphabets = Alphabet.of(source), Alphabet.of(target)
        self.layout = Layout.of(*self.alphabets, source_length, target_length)

    def write_table(
        self,
        records: Iterable[Records],
        word_tables: NDArray[np.int64],
        folder: Path,
        resources: Resources,
        good_turing: bool,
        on_rows: Callable[[Pairs], None] | None = None,
    ) -> int:
        """Fill a folder from records in `layout`, showing `on_rows` all rows in order. Returns their number."""
        resources = resources.share(0.5)  # one sort is read while the next is fed
        layout, alignments = self.layout, VocabularyBuilder()
        count_of_counts = np.zeros(_LARGEST_DISCOUNTED + 3, np.int64)

        def write_rows(writer: TableWriter, figures: IO[bytes]) -> Iterator[Records]:
            blocks = sort_blocks(records, layout.keys, resources, add_up=True, group=layout.source.stop)
            for pairs in ordered_map(lambda block: self._pairs(block, word_tables), blocks, resources.threads):
                pairs.by_target[:, -2] = writer.rows + np.arange(len(pairs.by_target))
                writer.append(pairs.sources, pairs.targets, alignments.intern(*pairs.alignments))
                figures.write(pairs.figures.data)
                count_of_counts[:] += np.bincount(_count_classes(pairs.figures[:, 1]), minlength=len(count_of_counts))
                if on_rows:
                    on_rows(pairs)
                yield pairs.by_target

        with (
            TableWriter(folder, "phrases", 4) as writer,
            ArrayWriter(folder, COUNTS, np.float32, (3,)) as counts,
            tempfile.TemporaryFile(dir=resources.scratch) as figures,
        ):
            by_target = sort_blocks(write_rows(writer, figures), layout.target.stop - layout.target.start, resources)
            for totals in sort_blocks(map(_target_totals, by_target), 1, resources):
                block = np.empty((len(totals), 4))
                figures.seek(counts.rows * block[0].nbytes)
                figures.readinto(block.data)
                source_count, count, inverse_weight, direct_weight = block.T
                target_count = totals[:, 1] / ONE
                counts.append(np.column_stack((target_count, source_count, count)))
                if good_turing:
                    count = count * _good_turing_discounts(count_of_counts)[_count_classes(count)]
                scores = np.column_stack((count / target_count, inverse_weight, count / source_count, direct_weight))
                writer.scores.append(floored_logs(scores))
            writer.finish(*self.vocabularies, alignments.vocabulary())
        return writer.rows

    def _pairs(self, records: Records, word_tables: NDArray[np.int64]) -> Pairs:
        layout = self.layout
        starts = group_starts(records, layout.target.stop)
        firsts = records.take(starts[:-1], axis=0)
        sources = self.alphabets[0].words.take(layout.source.read(firsts))
        targets = self.alphabets[1].words.take(layout.target.read(firsts))
        inside = layout.inside.read(records)
        variants = Variants(starts, inside[:, :-1].copy(), records[:, layout.keys].astype(np.int64))
        *weights, links = lexical_weights(sources, targets, variants, word_tables)
        counts = np.add.reduceat(variants.counts, starts[:-1])
        runs = group_starts(firsts, layout.source.stop)
        figures = np.column_stack((_group_totals(counts, runs) / ONE, counts / ONE, *weights))
        by_target = np.column_stack((firsts[:, layout.target.start : layout.target.stop], counts, counts))
        text = format_alignments(links)
        return Pairs(unpadded(sources), unpadded(targets), runs, text, figures, by_target, variants, inside[:, -1])


def _group_totals(counts: NDArray[np.int64], starts: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each count, the sum over its group."""
    return np.repeat(np.add.reduceat(counts, starts[:-1]), np.diff(starts))


def _target_totals(records: Records) -> Records:
    """Each row's number and c(e)."""
    starts = group_starts(records, records.shape[1] - 2)
    return np.column_stack((records[:, -2], _group_totals(records[:, -1], starts)))


def _count_classes(counts: NDArray[np.float64]) -> NDArray[np.int64]:
    return np.ceil(counts).clip(max=_LARGEST_DISCOUNTED + 2).astype(np.int64)


def _good_turing_discounts(count_of_counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """By class of count: Good's (1953) factor, which Moses keeps from 0.01 to 1 and from falling."""
    discounts = np.ones(len(count_of_counts))
    discounts[0] = 0.01
    for k in range(1, _LARGEST_DISCOUNTED + 1):
        factor = (k + 1) / k * (count_of_counts[k + 1] + 0.1) / (count_of_counts[k] + 0.1)
        discounts[k] = max(min(factor, 1), discounts[k - 1])
    return discounts
