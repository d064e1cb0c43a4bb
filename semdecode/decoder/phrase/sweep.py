"""Choosing which (hypothesis, option) pairs to score for a stack.

Cube pruning pops pairs from a heap, one by one. We instead sweep over the edges in waves, each taking every pair whose
estimate lies in a band below the last. Nothing is sorted, few branches depend on the data, and the LM is asked about
many pairs at once. The sweep ends when the estimates are a margin below the rank that a candidate needs.
"""

import math

from semdecode.decoder.job import Job
from semdecode.decoder.limits import Limits
from semdecode.decoder.options.lists import situation_of
from semdecode.decoder.phrase.beam import Beam, prune, rank_needed, reset
from semdecode.decoder.phrase.edges import Edge, Edges
from semdecode.decoder.phrase.groups import coverage_key_after
from semdecode.decoder.phrase.scoring import BATCH, Batch, new_batch, score_batch
from semdecode.kernels.arena import new, new_array
from semdecode.kernels.intrinsics import multiply_high
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.masks import LANES, at_least, lowest_bit
from semdecode.kernels.structs import Ptr, Struct, f64

_ROUNDING = 1e-3
_FIRST_WAVE, _NEXT_WAVE = 0.7, 0.2  # shares of the expected depth
_MOST_WAVES = 12
_LEADER_SLOTS = 1 << 12


class Sweep(Struct):
    batch: Batch
    leaders: Ptr[f64]  # by a hash of the coverage. The rare two that collide compete as one
    depth: f64  # how far below the best estimate recent sweeps had to go


@routine
def new_sweep(job: Job, limits: Limits) -> Sweep:
    sweep = new(job.arena, Sweep, 0)
    sweep.batch = new_batch(job, limits.margin)
    sweep.leaders = new_array(job.arena, f64, _LEADER_SLOTS)
    sweep.depth = 6 * limits.unit
    return sweep


@routine
def fill_beam(job: Job, sweep: Sweep, edges: Edges, beam: Beam, limits: Limits) -> None:
    reset(beam, limits.capacity, limits.width)
    for at in range(edges.count):
        edge = edges.first[at]
        coverage = coverage_key_after(edge.group, edge.span.start, edge.span.stop)
        edge.leader = sweep.leaders + multiply_high(coverage, _LEADER_SLOTS)
        edge.leader[0], edge.swept = -math.inf, math.inf
    floor, step = edges.best - _FIRST_WAVE * sweep.depth, _NEXT_WAVE * sweep.depth
    for wave in range(_MOST_WAVES + 1):
        for at in range(edges.count):
            edge = edges.first[at]
            lowest = rank_needed(edge, max(floor, beam.threshold)) - limits.margin
            if lowest < min(edge.estimate, edge.swept):
                _gather(job, sweep.batch, edge, beam, lowest)
        score_batch(job, sweep.batch, beam)
        prune(beam)
        if floor <= beam.threshold or edges.count == 0:
            break
        floor = floor - step if wave + 1 < _MOST_WAVES and beam.count < beam.capacity else -math.inf
        step *= 1.5
    if beam.threshold > -math.inf:
        sweep.depth = 0.5 * sweep.depth + 0.5 * max(edges.best - beam.threshold, limits.unit)


@inline
def _gather(job: Job, batch: Batch, edge: Edge, beam: Beam, floor: float) -> None:
    """Put the edge's pairs with floor <= estimate < swept in the batch, scoring it whenever it is full."""
    group, first_member = edge.group, 0
    behind = group.behind + edge.forward_class * group.count
    while first_member < group.count:
        members = at_least(behind + first_member, group.count - first_member, floor - edge.estimate - _ROUNDING)
        while members:
            member, first_choice = first_member + lowest_bit(members), 0
            members &= members - 1
            while first_choice < edge.span.options.count:
                _add_pairs(batch, edge, member, behind[member], first_choice, floor)
                if batch.count >= BATCH:
                    score_batch(job, batch, beam)
                    if beam.count >= 2 * beam.capacity:
                        prune(beam)
                first_choice += LANES
        first_member += LANES
    edge.swept = floor


@inline
def _add_pairs(batch: Batch, edge: Edge, member: int, behind: float, first_choice: int, floor: float) -> None:
    """Add one member's pairs with up to LANES options."""
    listed, situation = edge.span.options, situation_of(edge.backward_class, edge.outlook)
    estimates, left = listed.estimates + (situation * listed.count + first_choice), listed.count - first_choice
    offset = edge.estimate - listed.best[situation] + behind
    choices = at_least(estimates, left, floor - offset) & ~at_least(estimates, left, edge.swept - offset)
    pairs, count = batch.first, batch.count
    while choices:
        choice, pair = lowest_bit(choices), pairs[count]
        choices &= choices - 1
        pair.edge, pair.member, pair.choice = edge, member, first_choice + choice
        pair.estimate = offset + estimates[choice]
        count += 1
    batch.count = count
