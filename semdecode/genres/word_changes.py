"""How the lexical weights of a table's rows change when a genre's own text counts for more."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from semdecode.decoder.tables.table import Table
from semdecode.genres.relevance import adapted
from semdecode.genres.row_counts import Block
from semdecode.training.bitext import Bitext


class WordChanges:
    """For each pair of words that is ever linked, and each genre: the changes in ln w(f|e) and ln w(e|f)."""

    def __init__(self, texts: Sequence[Callable[[], Bitext]], relevance: NDArray[np.float32], table: Table) -> None:
        self._table = table
        counted = [np.unique(_link_keys(text()), return_counts=True) for text in texts]
        self._keys, pairs = np.unique(np.concatenate([keys for keys, _ in counted]), return_inverse=True)
        clusters = np.repeat(np.arange(len(texts)), [len(keys) for keys, _ in counted])
        counts = np.concatenate([counts for _, counts in counted]).astype(np.float32)
        weighted = csr_array((counts, (pairs, clusters)), (len(self._keys), len(texts))) @ relevance
        sources, targets = self._keys >> 32, self._keys & 0xFFFFFFFF
        self._changes = [adapted(weighted, _sums(weighted, given)) for given in (targets, sources)]
        links = [[link.split("-") for link in alignment.split()] for alignment in table.alignment_vocabulary]
        self._sizes = np.array(list(map(len, links)))
        self._links = np.array([link for alignment in links for link in alignment], np.int64).reshape(-1, 2).T
        owners = np.repeat(np.arange(len(links)), self._sizes)
        ones = np.ones((len(owners), 1), np.float32)
        self._shares = [1 / _sums(ones, owners << 8 | side)[:, 0] for side in self._links]

    def of(self, block: Block) -> list[NDArray[np.float32]]:
        """Of lex(f|e) and lex(e|f), by row and genre. A word with several links gets the mean of their changes."""
        table, alignments = self._table, self._table.alignments[block.rows]
        sizes = self._sizes[alignments]
        offsets = np.append(0, sizes.cumsum())
        first_links = (self._sizes.cumsum() - self._sizes)[alignments]
        links = np.arange(offsets[-1]) + np.repeat(first_links - offsets[:-1], sizes)
        sources = table.source_words[np.repeat(table.source_offsets[block.runs], sizes) + self._links[0][links]]
        targets = table.target_words[np.repeat(table.target_offsets[block.rows], sizes) + self._links[1][links]]
        keys = _key(sources, targets)
        pairs = self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)
        joins_words = self._keys[pairs] == keys  # rather than two gaps
        shape = len(sizes), len(self._keys)
        return [
            csr_array((shares[links] * joins_words, pairs, offsets), shape) @ changes
            for shares, changes in zip(self._shares, self._changes, strict=True)
        ]


def _link_keys(text: Bitext) -> NDArray[np.int64]:
    linked = ((each.source_words[each.link_sources], each.target_words[each.link_targets]) for each in text.batches())
    return np.concatenate([_key(sources, targets) for sources, targets in linked])


def _key(sources: NDArray[np.int32], targets: NDArray[np.int32]) -> NDArray[np.int64]:
    return sources.astype(np.int64) << 32 | targets


def _sums(values: NDArray[np.float32], groups: NDArray[np.int64]) -> NDArray[np.float32]:
    """For each row of values, the sum of all rows in its group."""
    numbers = np.unique(groups, return_inverse=True)[1]
    members = csr_array((np.ones(len(numbers), np.float32), (numbers, np.arange(len(numbers)))))
    return np.asarray(members @ values)[numbers]
