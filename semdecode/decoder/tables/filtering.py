"""Choosing the rows of a table that a given text can use."""

import numpy as np
from numpy.typing import NDArray

from semdecode.decoder.tables.index import find_slot
from semdecode.decoder.tables.labels import is_label
from semdecode.decoder.tables.table import Table
from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.jit import kernel
from semdecode.lm.markers import END_WORD, START_WORD
from semdecode.text.corpus import Corpus


def usable_runs(table: Table, text: Corpus) -> NDArray[np.bool_]:
    """For each run, whether its source is an n-gram of the text; for a rule, whether each stretch between gaps is."""
    longest = np.diff(table.source_offsets).max(initial=0)
    lengths = np.diff(text.offsets)
    ngrams = np.zeros(2 * (2 * int((lengths * lengths.clip(max=longest)).sum()) + 1), np.int64)
    _add_ngrams(text.vocabulary.hashes[text.words], text.offsets, int(longest), ngrams)
    is_free = np.fromiter(map(_matches_anywhere, table.source_vocabulary), np.bool_)
    usable = np.ones(len(table.next_run), np.bool_)
    _match(table.source_words, table.source_offsets, table.source_vocabulary.hashes, is_free, ngrams, usable)
    return usable


def _matches_anywhere(word: str) -> bool:
    """Gaps, labels, and the markers that chart search puts around every sentence."""
    return is_label(word) or word in (START_WORD, END_WORD)


@kernel
def _add_ngrams(hashes: NDArray[np.int64], offsets: NDArray[np.int64], longest: int, ngrams: NDArray[np.int64]) -> None:
    for sentence in range(len(offsets) - 1):
        for start in range(offsets[sentence], offsets[sentence + 1]):
            key = EMPTY_KEY
            for at in range(start, min(start + longest, offsets[sentence + 1])):
                key = extend_key(key, hashes[at])
                ngrams[2 * find_slot(ngrams, len(ngrams) // 2, key)] = key


@kernel
def _match(
    words: NDArray[np.int32],
    offsets: NDArray[np.int64],
    hashes: NDArray[np.int64],
    is_free: NDArray[np.bool_],
    ngrams: NDArray[np.int64],
    usable: NDArray[np.bool_],
) -> None:
    for run in range(len(usable)):
        key = EMPTY_KEY
        for at in range(offsets[run], offsets[run + 1]):
            key = EMPTY_KEY if is_free[words[at]] else extend_key(key, hashes[words[at]])
            if key != EMPTY_KEY and ngrams[2 * find_slot(ngrams, len(ngrams) // 2, key)] == 0:
                usable[run] = False
                break
