"""The best candidates for a stack so far.

Ranks are surer between candidates that cover the same words, since those share the error of the future score. So
candidates compete by their standing: the rank, less a share of how far it is behind the leader of its coverage.
"""

import math

from semdecode.decoder.options.option import Option
from semdecode.decoder.phrase.edges import Edge
from semdecode.decoder.phrase.groups import Hypothesis
from semdecode.kernels.arena import Arena, copy_structs, new, new_array, new_structs
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.selection import cutoff
from semdecode.kernels.structs import Ptr, Struct, f64, i64
from semdecode.lm.state import Context

_RIVALRY = 0.5


class Candidate(Struct):
    rank: f64
    score: f64
    edge: Edge
    hypothesis: Hypothesis
    option: Option
    contexts: Ptr[Context]
    key: i64  # of the contexts


class Beam(Struct):
    capacity: i64
    width: f64
    threshold: f64  # a lower standing cannot be kept
    first: Candidate
    count: i64
    room: i64
    ranks: Ptr[f64]  # scratch


@routine
def new_beam(arena: Arena) -> Beam:
    beam = new(arena, Beam, 0)
    beam.count = beam.room = 0
    return beam


@inline
def reset(beam: Beam, capacity: int, width: float) -> None:
    beam.capacity, beam.width, beam.threshold, beam.count = capacity, width, -math.inf, 0


@routine
def reserve(beam: Beam, arena: Arena, more: int) -> None:
    if beam.count + more > beam.room:
        beam.room = 2 * (beam.count + more)
        beam.first = copy_structs(beam.first, beam.count, new_structs(arena, Candidate, beam.room))
        beam.ranks = new_array(arena, f64, beam.room)


@inline
def rank_needed(edge: Edge, threshold: float) -> float:
    """The rank at which a candidate from this edge has a standing of `threshold`."""
    return max(threshold, (threshold + _RIVALRY * edge.leader[0]) * (1 / (1 + _RIVALRY)))


@inline
def _standing(candidate: Candidate) -> float:
    return candidate.rank + _RIVALRY * (candidate.rank - candidate.edge.leader[0])


@routine
def prune(beam: Beam) -> None:
    """Drop the candidates beyond the capacity or the width, and raise the threshold to match."""
    candidates, ranks, threshold = beam.first, beam.ranks, beam.threshold
    count = 0
    for at in range(beam.count):
        ranks[count] = _standing(candidates[at])
        count += ranks[count] >= threshold
    ties = count
    if count >= beam.capacity:
        threshold, ties = cutoff(ranks, count, beam.capacity)
    count = 0
    for at in range(beam.count):
        standing = _standing(candidates[at])
        candidates[count] = candidates[at]
        ties -= standing == threshold
        count += (standing > threshold) | ((standing == threshold) & (ties >= 0))
    beam.count, beam.threshold = count, threshold
