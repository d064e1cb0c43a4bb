"""How often each row of a trained table occurs in each cluster of the training text."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from semdecode.decoder.tables.table import Table
from semdecode.lm.scratch import Scratch
from semdecode.parallel import ordered_map
from semdecode.storage.records import Records
from semdecode.storage.sorting import Resources, sort_blocks
from semdecode.training.bitext import Batch, Bitext
from semdecode.training.orientations import orientation_tags
from semdecode.training.pair_records import TAG_BITS
from semdecode.training.rules.extraction import Extraction, Occurrences, RuleLimits, gapless
from semdecode.training.rules.key_table import KeyTable
from semdecode.training.rules.keys import RuleKeys, side_keys
from semdecode.training.spans import Links, span_pairs

Found: TypeAlias = tuple[RuleKeys, NDArray[np.int32] | int]
"""Occurrences of phrase pairs or rules, with their orientation tags."""

Finder: TypeAlias = Callable[[Bitext, int], Iterator[Found]]
"""Goes through a text with so many threads."""

_ROWS_PER_BLOCK = 1 << 16


class RowCounts(NamedTuple):
    """An entry for each row, cluster and tag that occur together, in that order."""

    rows: NDArray[np.int32]
    clusters: NDArray[np.uint8]
    tags: NDArray[np.uint8]
    counts: NDArray[np.float32]

    def select(self, wanted: NDArray[np.bool_]) -> "RowCounts":
        return RowCounts(self.rows[wanted], self.clusters[wanted], self.tags[wanted], self.counts[wanted])


class Block(NamedTuple):
    """Consecutive rows, with all the rows of their sources."""

    rows: slice
    runs: NDArray[np.int64]  # by row


def blocks_of(table: Table) -> Iterator[Block]:
    firsts = np.unique(table.run_rows.searchsorted(np.arange(0, len(table.scores), _ROWS_PER_BLOCK), "right") - 1)
    for first, stop in zip(firsts, [*firsts[1:], len(table.next_run)], strict=True):
        bounds = table.run_rows[first : stop + 1]
        yield Block(slice(int(bounds[0]), int(bounds[-1])), np.repeat(np.arange(first, stop), np.diff(bounds)))


def phrase_finder(longest: int, family: str) -> Finder:
    def find(batch: Batch) -> Found:
        links = Links.of(batch)
        pairs = span_pairs(links, longest)
        found = gapless(batch, RuleLimits(max_span=longest), links, pairs)
        return RuleKeys.of(found), orientation_tags(links, pairs, family, longest)

    return lambda bitext, threads: ordered_map(find, bitext.batches(), threads)


def rule_finder(limits: RuleLimits) -> Finder:
    """Only the rules that pruning would consider, which are a fraction of all."""

    def find(found: Occurrences) -> list[Found]:
        return [(RuleKeys.of(each), 0) for each in (found, gapless(*found[:3], found.pairs[:-1]))]

    def each(bitext: Bitext, threads: int) -> Iterator[Found]:
        for both in Extraction(bitext, limits, threads, promising_only=True).map(find, "counting rules by genre"):
            yield from both

    return each


class RowKeys:
    """Finds rows by their two sides. Rules that differ only in the order of their gaps count as the last of them."""

    def __init__(self, table: Table, gaps: tuple[int, int], has_labels: bool, scratch: Scratch) -> None:
        size = len(table.scores)
        self._pairs, targets = KeyTable(size, scratch), KeyTable(size, scratch)
        self._row_of_slot = scratch.zeros(2 * size + 2, np.int32)
        self._row_of_slot[-1] = -1
        self.targets = scratch.zeros(size, np.int32)
        """By row: a number below 2 * rows + 1 that stands for its target side."""
        slots = scratch.zeros(size, np.int32)
        for rows, runs in blocks_of(table):
            source = _side_keys(table.source_words, table.source_offsets[runs[0] : runs[-1] + 2], has_labels, gaps[0])
            target_offsets = table.target_offsets[rows.start : rows.stop + 1]
            target = _side_keys(table.target_words, target_offsets, has_labels, gaps[1])
            pairs = _pair_keys(source[runs - runs[0]], target)
            self._pairs.insert(pairs)
            targets.insert(target)
            slots[rows], self.targets[rows] = self._pairs.find(pairs), targets.find(target)
            self._row_of_slot[slots[rows]] = np.arange(rows.start, rows.stop)
        self.stand_ins: NDArray[np.int32] = self._row_of_slot[slots]
        """By row: the row that its occurrences are counted under."""

    def count(self, texts: Sequence[Callable[[], Bitext]], finder: Finder, resources: Resources) -> RowCounts:
        """`texts` give the pairs of each cluster."""

        def records() -> Iterator[Records]:
            for cluster, text in enumerate(texts):
                for keys, tags in finder(text(), resources.threads):
                    rows = self._row_of_slot[self._pairs.find(_pair_keys(keys.sources, keys.targets))].astype(np.int64)
                    codes = ((rows << 8 | cluster) << TAG_BITS | tags)[rows >= 0]
                    yield np.column_stack((codes, np.ones_like(codes)))

        blocks = (_unpacked(*block.T) for block in sort_blocks(records(), 1, resources, add_up=True))
        return RowCounts(*map(np.concatenate, zip(*blocks, strict=True)))


def _unpacked(codes: NDArray[np.int64], counts: NDArray[np.int64]) -> RowCounts:
    rows, clusters = np.divmod(codes >> TAG_BITS, 1 << 8)
    tags = codes % (1 << TAG_BITS)
    return RowCounts(rows.astype(np.int32), clusters.astype(np.uint8), tags.astype(np.uint8), counts.astype(np.float32))


def _side_keys(words: NDArray[np.int32], offsets: NDArray[np.int64], has_labels: bool, gap: int) -> NDArray[np.int64]:
    lengths = np.diff(offsets)
    padded = np.full((len(lengths), lengths.max()), -1, np.int32)
    padded[np.arange(lengths.max()) < lengths[:, None]] = words[offsets[0] : offsets[-1]]
    if has_labels:
        padded[np.arange(len(lengths)), lengths - 1] = -1
    return side_keys(padded, gap)


def _pair_keys(sources: NDArray[np.int64], targets: NDArray[np.int64]) -> NDArray[np.int64]:
    return sources * 3 + targets
