"""The occurrences of rules: pairs of spans in which up to two smaller pairs are replaced by gaps."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import inline, kernel
from semdecode.parallel import ordered_map
from semdecode.progress import progress
from semdecode.training.bitext import Batch, Bitext
from semdecode.training.pair_records import ONE
from semdecode.training.spans import SOURCE_START, SOURCE_STOP, TARGET_START, TARGET_STOP, Links, span_pairs

T = TypeVar("T")

WHOLE, FIRST_GAP, SECOND_GAP = range(3)
"""The columns of an array of rules, which hold rows of an array of span pairs. Gaps are in target order."""

NO_GAP = -1
"""The last span pair, which lies before every word and is one word wide, so that cutting it out moves nothing."""

_NO_PAIR = (-1, -2, -1, -2, -1)
_WORDS_PER_BATCH = 1 << 10  # a word has some 60 rules, and a batch's arrays should fit in the processor's cache
_RULES_PER_PAIR = 32


class RuleLimits(NamedTuple):
    """Moses's MaxSpan, MaxSymbolsSource and MinHoleSource, with its defaults."""

    max_span: int = 10  # words on either side, counting those in gaps
    max_symbols: int = 5  # words and gaps in the source
    min_gap: int = 2  # source words


class Occurrences(NamedTuple):
    """The rules of a batch, in the order of its sentences."""

    batch: Batch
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

    def map(self, function: Callable[[Occurrences], T], description: str) -> Iterator[T]:
        """Apply a function to each batch's rules, on threads, and yield the results in order."""

        def apply(batch: Batch) -> tuple[T, int]:
            return function(_occurrences(batch, self.limits)), len(batch.target_offsets) - 1

        with progress(description, len(self.bitext.target), " pairs") as advance:
            for result, sentences in ordered_map(apply, self.bitext.batches(_WORDS_PER_BATCH), self.threads):
                yield result
                advance(sentences)


@inline
def are_swapped(pairs: NDArray[np.int64], first: int, second: int) -> bool:
    """Whether a rule has two gaps, and the source has them in the other order."""
    return bool((second != NO_GAP) & (pairs[second, SOURCE_START] < pairs[first, SOURCE_START]))


def _occurrences(batch: Batch, limits: RuleLimits) -> Occurrences:
    links = Links.of(batch)
    pairs = span_pairs(links, limits.max_span)
    sizes, gaps = np.empty(len(pairs), np.int64), np.empty(len(pairs), np.int64)
    rules = np.empty((_RULES_PER_PAIR * len(pairs), 3), np.int32)
    while (found := _find_rules(pairs, links.before_target, limits, gaps, rules, sizes)) > len(rules):
        rules = np.empty((found, 3), np.int32)
    counts = np.repeat(ONE // sizes.clip(min=1), sizes)
    return Occurrences(batch, links, np.vstack((pairs, _NO_PAIR)), rules[:found], counts)


@kernel
def _find_rules(
    pairs: NDArray[np.int64],
    links_before: NDArray[np.int64],
    limits: RuleLimits,
    gaps: NDArray[np.int64],
    rules: NDArray[np.int32],
    sizes: NDArray[np.int64],
) -> int:
    """Count the rules, in all and of each pair, and store as many as there is room for.

    A rule keeps a link between words, and its gaps do not touch in the source.
    """
    found = nearest = 0
    for whole in range(len(pairs)):
        while pairs[nearest, TARGET_START] < pairs[whole, TARGET_START]:
            nearest += 1
        before, size = found, _find_gaps(pairs, whole, nearest, limits.min_gap, gaps)
        found = _put(rules, found, whole, NO_GAP, NO_GAP, _width(pairs, whole) <= limits.max_symbols)
        for at in range(size):
            first = gaps[at]
            excess = _width(pairs, whole) - _width(pairs, first) + 1 - limits.max_symbols
            links = _links(pairs, whole, links_before) - _links(pairs, first, links_before)
            found = _put(rules, found, whole, first, NO_GAP, (excess <= 0) & (links > 0))
            for later in range(size - 1, at, -1):
                second = gaps[later]
                if pairs[second, TARGET_START] < pairs[first, TARGET_STOP]:
                    break
                fits = (excess < _width(pairs, second)) & (links > _links(pairs, second, links_before))
                follows = pairs[second, SOURCE_START] > pairs[first, SOURCE_STOP]
                precedes = pairs[second, SOURCE_STOP] < pairs[first, SOURCE_START]
                found = _put(rules, found, whole, first, second, fits & (follows | precedes))
        sizes[whole] = found - before
    return found


@inline
def _find_gaps(pairs: NDArray[np.int64], whole: int, nearest: int, min_gap: int, gaps: NDArray[np.int64]) -> int:
    """List the wide enough pairs inside `whole`, given the first pair whose target starts where its own does."""
    size = 0
    for pair in range(nearest, len(pairs)):
        if pairs[pair, TARGET_START] >= pairs[whole, TARGET_STOP]:
            break
        gaps[size] = pair
        size += (
            (pairs[pair, TARGET_STOP] <= pairs[whole, TARGET_STOP])
            & (pairs[pair, SOURCE_START] >= pairs[whole, SOURCE_START])
            & (pairs[pair, SOURCE_STOP] <= pairs[whole, SOURCE_STOP])
            & (_width(pairs, pair) >= min_gap)
        )
    return size


@inline
def _width(pairs: NDArray[np.int64], pair: int) -> int:
    return int(pairs[pair, SOURCE_STOP] - pairs[pair, SOURCE_START])


@inline
def _links(pairs: NDArray[np.int64], pair: int, links_before: NDArray[np.int64]) -> int:
    return int(links_before[pairs[pair, TARGET_STOP]] - links_before[pairs[pair, TARGET_START]])


@inline
def _put(rules: NDArray[np.int32], found: int, whole: int, first: int, second: int, is_valid: bool) -> int:
    """Add a rule if it is valid. Writing it either way spares a branch that cannot be predicted."""
    if found < len(rules):
        rules[found, WHOLE], rules[found, FIRST_GAP], rules[found, SECOND_GAP] = whole, first, second
    return found + is_valid
