"""Leaving out the rules with gaps that are unlikely to be of use, without changing the scores of the others.

Nearly all rules are such, so they only ever exist as keys. One pass sorts the keys to find the rules that stay, a
second notes their sides, and the third, which feeds the scorer, credits those sides with the counts of dropped rules.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from semdecode.lm.scratch import Scratch
from semdecode.storage.arrays import ArrayWriter, load_array
from semdecode.storage.records import Records, group_starts
from semdecode.storage.sorting import Resources, sort_blocks
from semdecode.training.good_turing import CLASSES, count_of_counts
from semdecode.training.pair_records import ONE
from semdecode.training.rules.extraction import Extraction, Occurrences
from semdecode.training.rules.gaps import FIRST_GAP, NO_GAP
from semdecode.training.rules.key_table import KeyTable
from semdecode.training.rules.keys import RuleKeys, sentence_counts, side_keys

_KEYS_PER_BLOCK = 1 << 16


class Pruning:
    """Keeps the rules without gaps, and the promising ones that occur in two sentence pairs or more.

    `count_of_counts` is right only if each dropped rule lies in one sentence pair, so with `good_turing` every rule
    is taken to be promising.
    """

    def __init__(
        self, extraction: Extraction, gaps: tuple[int, int], scratch: Scratch, resources: Resources, good_turing: bool
    ) -> None:
        self._extraction, self._gaps = extraction, gaps
        promising = extraction._replace(promising_only=not good_turing)
        self.count_of_counts = np.zeros(CLASSES, np.int64)
        with ArrayWriter(scratch.folder, "repeated", np.int64) as repeated:
            for keys in sort_blocks(promising.map(self._once_per_sentence, "counting rules"), 1, resources):
                starts = group_starts(keys, 1)
                repeated.append(keys[starts[:-1][np.diff(starts) > 1]])
        self._rules, *self._sides = (KeyTable(repeated.rows, scratch) for _ in range(3))
        for keys in np.array_split(load_array(scratch.folder, "repeated"), repeated.rows // _KEYS_PER_BLOCK + 1):
            self._rules.insert(keys)
        for sides in promising.map(self._kept_sides, "choosing rules"):
            for table, keys in zip(self._sides, sides, strict=True):
                table.insert(keys)

    def records(self, pack: Callable[[Occurrences], Records]) -> Iterator[Records]:
        """Yield the records of the rules that stay. After the last, the counts of the others are known."""

        def split(found: Occurrences) -> tuple[Records, list[NDArray[np.int64]], NDArray[np.int64]]:
            keys = RuleKeys.of(found)
            is_kept = (self._rules.find(keys.rules) >= 0) | (found.rules[:, FIRST_GAP] == NO_GAP)
            counts = sentence_counts(found, keys.rules)
            dropped = np.flatnonzero((counts > 0) & ~is_kept)
            slots = [table.find(side[dropped]) for table, side in zip(self._sides, keys[:2], strict=True)]
            return pack(found.select(is_kept)), slots, counts[dropped]

        for records, slots, counts in self._extraction.map(split, "extracting rules"):
            for table, side in zip(self._sides, slots, strict=True):
                table.add(side, counts)
            self.count_of_counts += count_of_counts(counts / ONE)
            yield records

    def totals(self, side: int, words: NDArray[np.int32]) -> NDArray[np.int64]:
        """For rows of words of the source (0) or target (1), the count of the dropped rules with that side."""
        return self._sides[side].sums(side_keys(words, self._gaps[side]))

    def _once_per_sentence(self, found: Occurrences) -> Records:
        keys = RuleKeys.of(found).rules
        return keys.compress(sentence_counts(found, keys) > 0)[:, None]

    def _kept_sides(self, found: Occurrences) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        keys = RuleKeys.of(found)
        kept = np.flatnonzero(self._rules.find(keys.rules) >= 0)
        return keys.sources[kept], keys.targets[kept]
