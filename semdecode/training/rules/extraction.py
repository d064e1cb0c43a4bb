"""Going through the occurrences of rules in a corpus."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from semdecode.parallel import ordered_map
from semdecode.progress import progress
from semdecode.training.bitext import Batch, Bitext
from semdecode.training.pair_records import ONE
from semdecode.training.rules.gaps import NO_GAP, NO_PAIR, WHOLE, find_rules
from semdecode.training.spans import Links, span_pairs

T = TypeVar("T")

_WORDS_PER_BATCH = 1 << 10  # a word has some 100 rules, and a batch's arrays should fit in the processor's cache


class RuleLimits(NamedTuple):
    """Moses's MaxSpan, MaxSymbolsSource and MinHoleSource, with its defaults."""

    max_span: int = 10  # words on either side, counting those in gaps
    max_symbols: int = 5  # words and gaps in the source
    min_gap: int = 2  # source words


class Occurrences(NamedTuple):
    """The rules of a batch, in the order of its sentences."""

    batch: Batch
    limits: RuleLimits
    links: Links
    pairs: NDArray[np.int64]
    rules: NDArray[np.int32]
    counts: NDArray[np.int64]  # by rule: each span pair shares ONE equally among its rules

    def select(self, wanted: NDArray[np.bool_]) -> "Occurrences":
        return self._replace(rules=self.rules.compress(wanted, axis=0), counts=self.counts.compress(wanted))


class Extraction(NamedTuple):
    """Finding the rules again costs less than storing them, so this can be run any number of times."""

    bitext: Bitext
    limits: RuleLimits
    threads: int
    promising_only: bool = False  # see `find_rules`; counts are then shared among fewer rules

    def map(self, function: Callable[[Occurrences], T], description: str) -> Iterator[T]:
        """Apply a function to each batch's rules, on threads, and yield the results in order."""

        def apply(batch: Batch) -> tuple[T, int]:
            return function(_occurrences(batch, self.limits, self.promising_only)), len(batch.target_offsets) - 1

        with progress(description, len(self.bitext.target), " pairs") as advance:
            for result, sentences in ordered_map(apply, self.bitext.batches(_WORDS_PER_BATCH), self.threads):
                yield result
                advance(sentences)


def gapless(batch: Batch, limits: RuleLimits, links: Links, pairs: NDArray[np.int64]) -> Occurrences:
    """Each span pair as a rule without gaps, which is a phrase pair."""
    rules = np.full((len(pairs), 3), NO_GAP, np.int32)
    rules[:, WHOLE] = np.arange(len(pairs))
    return Occurrences(batch, limits, links, np.vstack((pairs, NO_PAIR)), rules, np.full(len(pairs), ONE))


def _occurrences(batch: Batch, limits: RuleLimits, promising_only: bool) -> Occurrences:
    links = Links.of(batch)
    pairs = span_pairs(links, limits.max_span)
    rules, sizes = find_rules(pairs, links, limits.max_symbols, limits.min_gap, promising_only)
    counts = np.repeat(ONE // sizes.clip(min=1), sizes)
    return Occurrences(batch, limits, links, np.vstack((pairs, NO_PAIR)), rules, counts)
