"""The k best distinct word sequences of a lattice, in time proportional to arcs times k.

Each node keeps its k best distinct prefixes. That is exact: were the prefix of a wanted sequence not among them, those
k would lead on, by the same suffix, to k distinct and better sequences. Prefixes are compared by 64-bit hashes.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.jit import inline, kernel
from semdecode.speech.formats.confidences import arc_confidences
from semdecode.speech.formats.utterance import Hypothesis, Lattice

MAX_PREFIXES = 20_000_000  # nodes times k; each takes 40 bytes
_KEY, _ARC, _RANK = range(3)  # a prefix: its hash, its last arc, and its rank at that arc's start

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


def best_paths(lattice: Lattice, k: int) -> tuple[Hypothesis, ...]:
    """Best first, each with the scores and word confidences of its best path."""
    nodes = lattice.nodes
    if nodes * k > MAX_PREFIXES:
        raise UserError(
            f"a lattice of {nodes} nodes allows a k of {MAX_PREFIXES // nodes} at most; prune it or lower k"
        )
    numbers = {"": 0}
    labels = np.array([numbers.setdefault(word, len(numbers)) for word in lattice.words], np.int64)
    scores, prefixes = np.empty((nodes + 1, k)), np.empty((nodes + 1, k, 3), np.int64)  # the last row is scratch
    counts, seen = np.zeros(nodes, np.int64), np.zeros((2 << k.bit_length(), 2), np.int64)
    _extend_prefixes(lattice.starts, lattice.ends, labels, lattice.scores, scores, prefixes, counts, seen)
    if not (found := counts[-1]):
        raise UserError("no path with a probability above 0 leads through the lattice; is it cut short?")
    arcs, bounds = np.empty(found * nodes, np.int64), np.zeros(found + 1, np.int64)
    _trace(lattice.starts, prefixes, arcs, bounds)
    return _hypotheses(lattice, labels, arcs[: bounds[-1]], bounds, scores[nodes - 1, :found].tolist())


def _hypotheses(
    lattice: Lattice, labels: Ints, arcs: Ints, bounds: Ints, totals: list[float]
) -> tuple[Hypothesis, ...]:
    acoustic, lm = (
        [None] * len(totals) if part is None else np.add.reduceat(part[arcs], bounds[:-1]).tolist()
        for part in (lattice.acoustic, lattice.lm)
    )
    said = labels[arcs].nonzero()[0]
    words = tuple(np.array(lattice.words, object)[arcs[said]].tolist())
    confidences = tuple(arc_confidences(lattice, labels).astype(object)[arcs[said]].tolist())
    return tuple(
        Hypothesis(words[start:stop], totals[rank], acoustic[rank], lm[rank], confidences[start:stop])
        for rank, (start, stop) in enumerate(pairwise(said.searchsorted(bounds).tolist()))
    )


@kernel
def _extend_prefixes(
    starts: Ints, ends: Ints, labels: Ints, weights: Floats, scores: Floats, prefixes: Ints, counts: Ints, seen: Ints
) -> None:
    """For each arc, merge the prefixes that it brings into those that its end node has."""
    spare, k = len(counts), scores.shape[1]
    scores[0, 0], prefixes[0, 0, _KEY], counts[0] = 0.0, EMPTY_KEY, 1
    for arc in range(len(starts)):
        start, end = starts[arc], ends[arc]
        if weights[arc] == -np.inf:
            continue
        old = new = merged = 0
        while merged < k and (old < counts[end] or new < counts[start]):
            if new == counts[start] or (old < counts[end] and scores[end, old] >= scores[start, new] + weights[arc]):
                _copy(scores, prefixes, end, old, spare, merged)
                old += 1
            else:
                key = prefixes[start, new, _KEY]
                scores[spare, merged] = scores[start, new] + weights[arc]
                prefixes[spare, merged, _KEY] = extend_key(key, labels[arc]) if labels[arc] else key
                prefixes[spare, merged, _ARC] = arc
                prefixes[spare, merged, _RANK] = new
                new += 1
            merged += _is_new(seen, prefixes[spare, merged, _KEY], arc + 1)
        for rank in range(merged):
            _copy(scores, prefixes, spare, rank, end, rank)
        counts[end] = merged


@inline
def _copy(scores: Floats, prefixes: Ints, node: int, rank: int, to_node: int, to_rank: int) -> None:
    scores[to_node, to_rank] = scores[node, rank]
    for field in range(3):
        prefixes[to_node, to_rank, field] = prefixes[node, rank, field]


@inline
def _is_new(seen: Ints, key: int, stamp: int) -> bool:
    """Add a key to a hash set in which the slots with another stamp are free."""
    slot = (key >> 40) & (len(seen) - 1)
    while seen[slot, 1] == stamp:
        if seen[slot, 0] == key:
            return False
        slot = (slot + 1) & (len(seen) - 1)
    seen[slot, 0], seen[slot, 1] = key, stamp
    return True


@kernel
def _trace(starts: Ints, prefixes: Ints, arcs: Ints, bounds: Ints) -> None:
    """Write the arcs of path i, in order, to arcs[bounds[i]:bounds[i + 1]]."""
    for path in range(len(bounds) - 1):
        node, rank, first, stop = len(prefixes) - 2, path, bounds[path], bounds[path]
        while node:
            arcs[stop] = prefixes[node, rank, _ARC]
            node, rank = starts[arcs[stop]], prefixes[node, rank, _RANK]
            stop += 1
        for at in range((stop - first) // 2):
            arcs[first + at], arcs[stop - 1 - at] = arcs[stop - 1 - at], arcs[first + at]
        bounds[path + 1] = stop
