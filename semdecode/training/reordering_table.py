"""Writing the reordering table while the phrase table's rows go by."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from semdecode.decoder.tables.stored import Phrases, TableWriter, floored_logs, share_rows
from semdecode.storage.arrays import ArrayWriter
from semdecode.text.interning import VocabularyBuilder
from semdecode.text.vocabulary import Vocabulary
from semdecode.training.pair_records import ONE
from semdecode.training.reordering import ReorderingModel
from semdecode.training.scoring import Pairs


@contextmanager
def reordering_writer(
    model: ReorderingModel, folder: Path, phrase_table: Path, source: Vocabulary
) -> Iterator[Callable[[Pairs], None]]:
    """Give a function that takes the phrase table's rows in order. That table must be complete when the block ends."""

    def append_scores(pairs: Pairs, scores: ArrayWriter) -> None:
        starts = pairs.variants.starts if model.condition == "fe" else pairs.variants.starts[pairs.run_starts]
        rows = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        scores.append(floored_logs(model.probabilities(rows, pairs.tags, pairs.variants.counts / ONE)))

    def append_sources(pairs: Pairs) -> None:
        is_first = np.zeros(len(pairs.sources.lengths), np.bool_)
        is_first[pairs.run_starts[:-1]] = True
        sources = pairs.sources.select(is_first)
        writer.append(sources, Phrases(np.empty(0, np.int32), np.zeros_like(sources.lengths)))
        append_scores(pairs, writer.scores)

    if model.condition == "fe":
        with ArrayWriter(folder, "scores", np.float32, (model.columns,)) as scores:
            yield lambda pairs: append_scores(pairs, scores)
        share_rows(phrase_table, folder)
    else:
        with TableWriter(folder, "source-reordering", model.columns) as writer:
            yield append_sources
            writer.finish(source, VocabularyBuilder().vocabulary())
