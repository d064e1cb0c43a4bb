"""Training a phrase table and its reordering table from word-aligned text."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.kernels.jit import kernel
from semdecode.parallel import ordered_map
from semdecode.progress import progress
from semdecode.storage.atomic import atomic_folder
from semdecode.storage.records import Records
from semdecode.storage.sorting import Resources
from semdecode.training.bitext import Batch, Bitext
from semdecode.training.orientations import orientation_tags
from semdecode.training.pair_records import LINKS, ONE, Layout, pack
from semdecode.training.reordering import ReorderingModel
from semdecode.training.reordering_table import reordering_writer
from semdecode.training.scoring import Scorer
from semdecode.training.spans import SOURCE_START, SOURCE_STOP, TARGET_START, TARGET_STOP, Links, span_pairs
from semdecode.training.word_tables import count_word_tables

PHRASE_TABLE = "phrase-table"
REORDERING_TABLE = "reordering-table"
MAX_LENGTH = 30
DEFAULT_REORDERING = ReorderingModel()


def train_phrase_tables(
    bitext: Bitext,
    folder: Path,
    *,
    max_length: int = 7,
    good_turing: bool = False,
    reordering: ReorderingModel | None = DEFAULT_REORDERING,
    memory: int = 1 << 30,
    threads: int = 1,
) -> int:
    """Write the stored tables PHRASE_TABLE and REORDERING_TABLE into `folder`, and return the number of pairs.

    They have the rows and values that Moses's train-model.perl gives, whatever `memory` (in bytes) and `threads` are.
    Sorting uses `folder` for its temporary files. The vocabularies and word tables are held beyond `memory`.
    """
    if not 1 <= max_length <= MAX_LENGTH:
        raise UserError(f"the longest phrase must have from 1 to {MAX_LENGTH} words, not {max_length}")
    scorer = Scorer(bitext.source.vocabulary, bitext.target.vocabulary, max_length, max_length)
    with ExitStack() as stack:
        phrase_table = stack.enter_context(atomic_folder(folder / PHRASE_TABLE))
        resources = Resources(phrase_table, memory, threads)
        word_tables = count_word_tables(bitext, resources.share(0.5)).hashed()
        bitext.require_links()
        on_rows = None
        if reordering:
            reordering_table = stack.enter_context(atomic_folder(folder / REORDERING_TABLE))
            writer = reordering_writer(reordering, reordering_table, phrase_table, bitext.source.vocabulary)
            on_rows = stack.enter_context(writer)
        records = _extract(bitext, scorer, reordering, threads)
        return scorer.write_table(records, word_tables, phrase_table, resources, good_turing, on_rows)


def _extract(bitext: Bitext, scorer: Scorer, reordering: ReorderingModel | None, threads: int) -> Iterator[Records]:
    """Yield a record for every occurrence of a phrase pair."""
    layout, (source, target) = scorer.layout, scorer.alphabets
    max_length = layout.source.symbols

    def extract(batch: Batch) -> tuple[Records, int]:
        links = Links.of(batch)
        pairs = span_pairs(links, max_length)
        if reordering:
            tags = orientation_tags(links, pairs, reordering.family, max_length)
        else:
            tags = np.zeros(len(pairs), np.int32)
        symbols = source.symbols[batch.source_words], target.symbols[batch.target_words]
        records = np.empty((len(pairs), layout.keys + 1), np.int64)
        inside = np.zeros(layout.inside.symbols, np.int32)
        _pack_pairs(links, pairs, tags, symbols, (source.end, target.end), layout, inside, records)
        return records, len(batch.target_offsets) - 1

    with progress("extracting phrases", len(bitext.target), " pairs") as advance:
        for records, sentences in ordered_map(extract, bitext.batches(), threads):
            yield records
            advance(sentences)


@kernel
def _pack_pairs(
    links: Links,
    pairs: NDArray[np.int64],
    tags: NDArray[np.int32],
    symbols: tuple[NDArray[np.int32], NDArray[np.int32]],
    ends: tuple[int, int],
    layout: Layout,
    inside: NDArray[np.int32],
    records: Records,
) -> None:
    for pair in range(len(pairs)):
        source_start, start, stop = pairs[pair, SOURCE_START], pairs[pair, TARGET_START], pairs[pair, TARGET_STOP]
        pack(symbols[0], source_start, pairs[pair, SOURCE_STOP], ends[0], layout.source, records, pair)
        pack(symbols[1], start, stop, ends[1], layout.target, records, pair)
        for word in range(start, start + layout.target.symbols):
            linked = 0
            if word < stop:
                for link in range(links.before_target[word], links.before_target[word + 1]):
                    linked |= 1 << (links.sources[link] - source_start)
            inside[LINKS + word - start] = linked
        inside[LINKS + layout.target.symbols] = tags[pair]
        pack(inside, 0, len(inside), 0, layout.inside, records, pair)
        records[pair, layout.inside.stop] = ONE
