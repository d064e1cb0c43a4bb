"""The pairs of spans that agree with a word alignment (Och, Tillmann and Ney 1999)."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import inline, kernel
from semdecode.training.bitext import Batch

SENTENCE, SOURCE_START, SOURCE_STOP, TARGET_START, TARGET_STOP = range(5)
"""The columns of an array of span pairs."""


class Links(NamedTuple):
    """A batch's links. Those of target word t go to sources[before_target[t] : before_target[t + 1]]."""

    sources: NDArray[np.int64]
    before_source: NDArray[np.int64]  # by source position, and one more: how many links come before it
    before_target: NDArray[np.int64]
    source_offsets: NDArray[np.int64]
    target_offsets: NDArray[np.int64]

    @classmethod
    def of(cls, batch: Batch) -> Self:
        return cls(
            batch.link_sources,
            np.bincount(batch.link_sources + 1, minlength=len(batch.source_words) + 1).cumsum(),
            np.bincount(batch.link_targets + 1, minlength=len(batch.target_words) + 1).cumsum(),
            batch.source_offsets,
            batch.target_offsets,
        )


def span_pairs(links: Links, max_length: int, widen: bool = True) -> NDArray[np.int64]:
    """All pairs with a link inside and none that leaves them, by sentence and target span.

    Unless `widen` is set, the source spans start and end with a linked word.
    """
    pairs = np.empty((6 * len(links.before_target), 5), np.int64)
    while (found := _find_pairs(links, max_length, widen, pairs)) > len(pairs):
        pairs = np.empty((found, 5), np.int64)
    return pairs[:found]


@inline
def widest_span(links: Links, sentence: int, start: int, stop: int, max_length: int) -> tuple[int, int]:
    """How far each end of a source span can move over unlinked words, while the other end stays."""
    before = links.before_source
    first, last = start, stop
    while first > max(links.source_offsets[sentence], stop - max_length) and before[first - 1] == before[start]:
        first -= 1
    while last < min(links.source_offsets[sentence + 1], start + max_length) and before[last + 1] == before[stop]:
        last += 1
    return first, last


@kernel
def _find_pairs(links: Links, max_length: int, widen: bool, pairs: NDArray[np.int64]) -> int:
    """Count the pairs, and store as many as there is room for."""
    found = 0
    for sentence in range(len(links.target_offsets) - 1):
        end = links.target_offsets[sentence + 1]
        for target_start in range(links.target_offsets[sentence], end):
            start, stop = len(links.before_source), 0
            for target_stop in range(target_start + 1, min(target_start + max_length, end) + 1):
                for link in range(links.before_target[target_stop - 1], links.before_target[target_stop]):
                    start, stop = min(start, links.sources[link]), max(stop, links.sources[link] + 1)
                if stop - start > max_length:
                    break
                inside = links.before_target[target_stop] - links.before_target[target_start]
                if inside == 0 or inside != links.before_source[stop] - links.before_source[start]:
                    continue
                first, last = widest_span(links, sentence, start, stop, max_length if widen else 0)
                for source_start in range(first, start + 1):
                    for source_stop in range(stop, min(last, source_start + max_length) + 1):
                        if found < len(pairs):
                            pairs[found, SENTENCE] = sentence
                            pairs[found, SOURCE_START], pairs[found, SOURCE_STOP] = source_start, source_stop
                            pairs[found, TARGET_START], pairs[found, TARGET_STOP] = target_start, target_stop
                        found += 1
    return found
