"""Each genre's translation and reordering scores, stored as small changes to the tables that all genres share."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from semdecode.decoder.tables.rule_checks import holds_rules
from semdecode.decoder.tables.stored import CHANGE_ROWS, STEPS, declare_changes, map_counts, map_table
from semdecode.decoder.tables.table import STEP, UNCHANGED
from semdecode.genres.relevance import STRENGTH, adapted
from semdecode.genres.row_counts import Block, Finder, RowCounts, RowKeys, blocks_of
from semdecode.genres.word_changes import WordChanges
from semdecode.lm.scratch import scratch_in
from semdecode.parallel import ordered_map
from semdecode.storage.arrays import ArrayWriter, save_array
from semdecode.storage.atomic import link_or_copy
from semdecode.storage.sorting import Resources
from semdecode.training.bitext import Bitext
from semdecode.training.reordering import ReorderingModel

COLUMNS = 5
"""Added to a table: the changes in its four logs, and the log of how typical of the genre a row's occurrences are."""

REORDERING_STRENGTH = 5.0


class TableAdapter:
    """Writes, for genre g, a table into folder/g under the name of the one that it changes."""

    def __init__(
        self,
        bitext: Bitext,
        clusters: NDArray[np.int64],
        relevance: NDArray[np.float32],
        folder: Path,
        resources: Resources,
    ) -> None:
        self._texts: list[Callable[[], Bitext]] = [
            partial(bitext.select, clusters == cluster) for cluster in range(len(relevance))
        ]
        self._gaps = len(bitext.source.vocabulary), len(bitext.target.vocabulary)
        self._relevance, self._folder, self._resources = relevance, folder, resources
        shares = np.bincount(clusters, np.diff(bitext.source.offsets)) / len(bitext.source.words)
        self._typical = (shares[:, None] * relevance[:, :-1]).sum(axis=0).astype(np.float32)

    def adapt_translations(self, shared: Path, finder: Finder) -> RowCounts:
        table, totals = map_table(shared), map_counts(shared)
        assert totals is not None
        with scratch_in(self._folder, self._resources.memory // 2) as scratch, ExitStack() as stack:
            keys = RowKeys(table, self._gaps, holds_rules(table), scratch)
            found = keys.count(self._texts, finder, self._resources.share(0.5))
            counts = _rescaled(found, keys.stand_ins, totals[:, 2], len(self._texts))
            size = len(keys.targets)
            by_target = csr_array((np.ones(size, np.float32), keys.targets, np.arange(size + 1))).T.tocsr() @ counts
            words = WordChanges(self._texts, self._relevance, table)

            def steps_of(block: Block) -> NDArray[np.uint8]:
                joint = counts[block.rows] @ self._relevance
                runs = block.runs - block.runs[0]
                source = np.add.reduceat(joint, np.flatnonzero(np.diff(runs, prepend=-1)))[runs]
                target = by_target[keys.targets[block.rows]] @ self._relevance
                typicality = np.log((joint[:, :-1] / self._typical + STRENGTH) / (joint[:, -1:] + STRENGTH))
                inverse, direct = words.of(block)
                return _steps([adapted(joint, target), inverse, adapted(joint, source), direct, typicality])

            folders = self._declare(shared, table.columns)
            writers = [stack.enter_context(ArrayWriter(folder, STEPS, np.uint8, (COLUMNS,))) for folder in folders]
            for steps in ordered_map(steps_of, blocks_of(table), self._resources.threads):
                for genre, writer in enumerate(writers):
                    writer.append(steps[:, genre])
        return found

    def adapt_reordering(self, shared: Path, model: ReorderingModel, found: RowCounts) -> None:
        """Only a pair that occurs in several clusters can change."""
        table = map_table(shared)
        is_shared = np.zeros(len(table.scores), np.bool_)
        is_shared[found.rows[1:][(np.diff(found.rows) == 0) & (np.diff(found.clusters) != 0)]] = True
        places = (is_shared.cumsum() * is_shared).astype(np.int32)  # row 0 of the steps changes nothing
        rows, clusters, tags, counts = found.select(is_shared[found.rows])
        numbers, general = places[rows].astype(np.int64) - 1, table.scores[is_shared]
        folders = self._declare(shared, 0)
        for genre, folder in enumerate(folders):
            changes = np.zeros((len(general) + 1, model.columns))
            if len(general):
                weighted = counts * self._relevance[clusters, genre]
                evidence = np.bincount(numbers, weighted)
                as_many = weighted * (np.bincount(numbers, counts) / evidence)[numbers]  # so that smoothing is the same
                ratios = model.probabilities(numbers, tags.astype(np.int32), as_many) / np.exp(general)
                changes[1:] = np.log1p((ratios - 1) * (evidence / (evidence + REORDERING_STRENGTH))[:, None])
            save_array(folder, STEPS, _steps(list(changes.T)))
        save_array(folders[0], CHANGE_ROWS, places)
        for folder in folders[1:]:
            link_or_copy(folders[0] / f"{CHANGE_ROWS}.npy", folder / f"{CHANGE_ROWS}.npy")

    def _declare(self, shared: Path, first_column: int) -> list[Path]:
        folders = [self._folder / str(genre) / shared.name for genre in range(len(self._typical))]
        for folder in folders:
            folder.mkdir(parents=True)
            declare_changes(folder, shared, first_column)
        return folders


def _rescaled(found: RowCounts, stand_ins: NDArray[np.int32], totals: NDArray[np.float32], clusters: int) -> csr_array:
    """Each row's count in the table, shared among the clusters as its occurrences are."""
    counts = csr_array((found.counts, (found.rows, found.clusters)), (len(totals), clusters))[stand_ins]
    counts.data *= np.repeat(totals / np.maximum(counts.sum(axis=1), 1), np.diff(counts.indptr))
    return counts


def _steps(changes: Sequence[NDArray[np.floating]]) -> NDArray[np.uint8]:
    """With the columns along a new last axis."""
    return np.stack([(change / STEP + (UNCHANGED + 0.5)).clip(0, 255).astype(np.uint8) for change in changes], axis=-1)
