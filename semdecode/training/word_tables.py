"""Word translation probabilities: the relative frequencies of links (Koehn, Och and Marcu 2003)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.decoder.tables.index import find_slot
from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.jit import inline, kernel
from semdecode.storage.sorting import Resources, sort_blocks
from semdecode.training.bitext import Batch, Bitext

NULL = -1
"""What a word without a link is linked to. Unlike in Moses, the literal word NULL is another word."""

_DECIMALS = 7  # Moses scores phrases from word tables that it wrote with so many
_SCALE = 10**_DECIMALS


class WordTables(NamedTuple):
    """A row for each pair of words that is ever linked, sorted by source id, then by target id."""

    words: NDArray[np.int32]  # (rows, 2): source and target
    probabilities: NDArray[np.float64]  # (rows, 2): w(source | target) and w(target | source)

    def with_certain(self, source: int, target: int) -> "WordTables":
        """With two new words that only ever translate each other, and so add nothing to a lexical weight."""
        words = np.vstack((self.words, np.array([source, target], np.int32)))
        return WordTables(words, np.vstack((self.probabilities, [1, 1])))

    def hashed(self) -> NDArray[np.int64]:
        """The form that `word_probability` reads."""
        index = np.zeros(2 * (2 * len(self.words) + 1), np.int64)
        units = np.rint(self.probabilities * _SCALE).astype(np.int64)
        _insert(index, self.words, units[:, 0] | units[:, 1] << 32)
        return index


def count_word_tables(bitext: Bitext, resources: Resources) -> WordTables:
    blocks = sort_blocks(map(_link_records, bitext.batches()), 1, resources, add_up=True)
    keys, counts = np.concatenate([np.empty((0, 2), np.int64), *blocks]).T
    words = np.column_stack((keys >> 32, keys & 0xFFFFFFFF)).astype(np.int32)
    shares = [counts / np.bincount(given, counts)[given] for given in words.T[::-1]]
    return WordTables(words + np.int32(NULL), _rounded(np.column_stack(shares)))


@inline
def word_probability(index: NDArray[np.int64], predicted: int, given: int, predicts_target: bool) -> float:
    """w(predicted | given), which is 0 for words that were never linked."""
    key = _key(given, predicted) if predicts_target else _key(predicted, given)
    both = int(index[2 * find_slot(index, len(index) // 2, key) + 1])
    return float((both >> 32 if predicts_target else both & 0xFFFFFFFF) / _SCALE)


@inline
def _key(source: int, target: int) -> int:
    return extend_key(EMPTY_KEY, (source << 32) + target)


@kernel
def _insert(index: NDArray[np.int64], words: NDArray[np.int32], values: NDArray[np.int64]) -> None:
    for row in range(len(words)):
        key = _key(words[row, 0], words[row, 1])
        slot = find_slot(index, len(index) // 2, key)
        index[2 * slot] = key
        index[2 * slot + 1] = values[row]


def _link_records(batch: Batch) -> NDArray[np.int64]:
    """For each link and each word without one: both ids in one key, in which NULL is 0, and a count of 1."""
    sources = (batch.source_words.astype(np.int64) - NULL) << 32
    targets = batch.target_words.astype(np.int64) - NULL
    linked = sources[batch.link_sources] | targets[batch.link_targets]
    keys = np.concatenate((linked, np.delete(sources, batch.link_sources), np.delete(targets, batch.link_targets)))
    return np.column_stack((keys, np.ones_like(keys)))


def _rounded(probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
    """Round as printing does. Scaling can turn a near tie into a tie, so Python settles those."""
    scaled = probabilities * _SCALE
    rounded = np.rint(scaled) / _SCALE
    is_tie = scaled % 1 == 0.5
    rounded[is_tie] = [round(probability, _DECIMALS) for probability in probabilities[is_tie].tolist()]
    return np.asarray(rounded)
