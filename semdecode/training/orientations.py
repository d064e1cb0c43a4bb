"""How each occurrence of a phrase pair lies to its neighbours in the target, exactly as Moses judges it.

After Tillmann (2004) for words, and Galley and Manning (2008) for phrases of any length.
"""

import numpy as np
from numpy.typing import NDArray

from semdecode.decoder.orientation import LEFT, MONOTONE, RIGHT, SWAP
from semdecode.kernels.jit import inline, kernel, routine
from semdecode.training.spans import (
    SENTENCE,
    SOURCE_START,
    SOURCE_STOP,
    TARGET_START,
    TARGET_STOP,
    Links,
    span_pairs,
    widest_span,
)

_STARTS, _ENDS = 1, 2
_NEAR, _FAR, _BEYOND_NEAR, _BEYOND_FAR = 1, 2, 4, 8  # near is the side where a monotone neighbour lies


def orientation_tags(links: Links, pairs: NDArray[np.int64], family: str, max_length: int) -> NDArray[np.int32]:
    """4 * backward + forward for each span pair."""
    edges = np.zeros((0, 0), np.uint8)
    if family != "wbe":
        limit = len(links.before_source) + len(links.before_target) if family == "hier" else max_length
        edges = np.zeros((len(links.before_target), np.diff(links.source_offsets).max()), np.uint8)
        _mark_edges(links, span_pairs(links, limit, widen=False), limit, edges)
    tags = np.empty(len(pairs), np.int32)
    _classify(links, pairs, edges, tags)
    return tags


@kernel
def _mark_edges(links: Links, pairs: NDArray[np.int64], max_length: int, edges: NDArray[np.uint8]) -> None:
    """For each target word, mark where in its sentence the sources of the pairs that end with it start and end."""
    for pair in range(len(pairs)):
        start, stop, word = pairs[pair, SOURCE_START], pairs[pair, SOURCE_STOP], pairs[pair, TARGET_STOP] - 1
        first, last = widest_span(links, pairs[pair, SENTENCE], start, stop, max_length)
        origin = links.source_offsets[pairs[pair, SENTENCE]]
        for position in range(first, start + 1):
            edges[word, position - origin] |= _STARTS
        for position in range(stop - 1, last):
            edges[word, position - origin] |= _ENDS


@kernel
def _classify(links: Links, pairs: NDArray[np.int64], edges: NDArray[np.uint8], tags: NDArray[np.int32]) -> None:
    for pair in range(len(pairs)):
        sentence, start, stop = pairs[pair, SENTENCE], pairs[pair, SOURCE_START], pairs[pair, SOURCE_STOP]
        origin, end = links.source_offsets[sentence], links.source_offsets[sentence + 1]
        tag = 0
        for forward in (False, True):
            word = pairs[pair, TARGET_STOP] if forward else pairs[pair, TARGET_START] - 1
            if links.target_offsets[sentence] <= word < links.target_offsets[sentence + 1]:
                linked = 0
                for link in range(links.before_target[word], links.before_target[word + 1]):
                    linked |= _side(links.sources[link], start, stop, forward)
                if len(edges):
                    bordering = _bordering(edges, word, start - origin, stop - origin, end - origin, forward)
                    orientation = _by_phrases(linked, bordering)
                else:
                    orientation = _by_words(linked)
            else:  # the corners beyond both ends of a pair count as links
                orientation = MONOTONE if (stop == end if forward else start == origin) else RIGHT
            tag = 4 * tag + orientation
        tags[pair] = tag


@inline
def _side(position: int, start: int, stop: int, forward: bool) -> int:
    """Where a source position lies to the span that it is outside of."""
    side = _NEAR if (position >= stop) == forward else _FAR
    return side if position == start - 1 or position == stop else side * _BEYOND_NEAR


@routine
def _bordering(edges: NDArray[np.uint8], word: int, start: int, stop: int, length: int, forward: bool) -> int:
    """The sides on which pairs that end with `word` face a span.

    Moses takes those that end there even when it looks forward, and sees the last source word only if it is adjacent.
    """
    sides = 0
    for position in range(max(length - 1, min(stop + 1, length))):
        if (position < start and edges[word, position] & _ENDS) or (
            position >= stop and edges[word, position] & _STARTS
        ):
            sides |= _side(position, start, stop, forward)
    return sides


@inline
def _by_words(linked: int) -> int:
    if linked & (_NEAR | _FAR) == _NEAR:
        return MONOTONE
    if linked & (_NEAR | _FAR) == _FAR:
        return SWAP
    return LEFT if linked == _BEYOND_FAR else RIGHT


@inline
def _by_phrases(linked: int, bordering: int) -> int:
    if _by_words(linked) == MONOTONE or bordering & _NEAR:
        return MONOTONE
    if _by_words(linked) == SWAP or bordering & _FAR:
        return SWAP
    return LEFT if bordering == _BEYOND_FAR else RIGHT
