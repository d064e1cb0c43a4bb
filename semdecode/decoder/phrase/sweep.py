"""Choosing which (hypothesis, option) pairs to score for a stack.

Cube pruning pops pairs from a heap, one by one. We instead sweep over the edges in waves, each taking every pair whose
estimate lies in a band below the last. Nothing is sorted, few branches depend on the data, and the LM is asked about
many pairs at once. The sweep ends when the estimates are a margin below the rank that a candidate needs.
"""

import math

from semdecode.decoder.job import Job
from semdecode.decoder.phrase.beam import Beam, Limits, prune
from semdecode.decoder.phrase.edges import Edge, Edges
from semdecode.decoder.phrase.scoring import BATCH, Batch, new_batch, score_batch
from semdecode.kernels.arena import new, new_array
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr, Struct, f64, i32

_ROUNDING = 1e-5
_MOST_WAVES = 12


class Sweep(Struct):
    batch: Batch
    shortlist: Ptr[i32]
    depth: f64  # how far below the best estimate recent sweeps had to go


@routine
def new_sweep(job: Job, limits: Limits, longest_list: int) -> Sweep:
    sweep = new(job.arena, Sweep, 0)
    sweep.batch = new_batch(job, longest_list)
    sweep.shortlist = new_array(job.arena, i32, longest_list + 1)
    sweep.depth = 4 * limits.margin
    return sweep


@routine
def fill_beam(job: Job, sweep: Sweep, edges: Edges, beam: Beam, limits: Limits, margin: float) -> None:
    ceiling, floor = math.inf, edges.best - limits.first_wave * sweep.depth
    step = limits.next_wave * sweep.depth
    for wave in range(_MOST_WAVES + 1):
        for at in range(edges.count):
            lowest = max(floor, beam.threshold - margin)
            if edges.first[at].estimate + _ROUNDING >= lowest:
                _gather(job, sweep, edges.first[at], beam, lowest, ceiling)
        score_batch(job, sweep.batch, beam)
        prune(beam)
        if floor <= beam.threshold - margin:
            break
        ceiling, floor = floor, floor - step if wave + 1 < _MOST_WAVES and beam.count < beam.capacity else -math.inf
        step *= 1.5
    if beam.threshold > -math.inf and not sweep.batch.ends_sentence:
        sweep.depth = 0.5 * sweep.depth + 0.5 * max(edges.best - beam.threshold + margin, margin)


@inline
def _gather(job: Job, sweep: Sweep, edge: Edge, beam: Beam, floor: float, ceiling: float) -> None:
    """Put the edge's pairs with floor <= estimate < ceiling in the batch, scoring it whenever it is full."""
    model, batch, shortlist = job.model, sweep.batch, sweep.shortlist
    group, listed = edge.group, edge.span.options
    members = group.scores + model.forward.of_orientation[edge.orientation] * (group.count + 1)
    backward = model.backward.of_orientation[edge.orientation]
    options = listed.estimates + backward * listed.count
    offset = edge.cost + edge.future
    needed = floor - offset - _ROUNDING
    shortlisted, best_member = 0, members[group.count]
    for choice in range(listed.count):
        shortlist[shortlisted] = choice
        shortlisted += best_member + options[choice] >= needed
    needed -= listed.best[backward]
    for member in range(group.count):
        if members[member] >= needed:
            base, pairs, count = members[member] + offset, batch.first, batch.count
            for at in range(shortlisted):
                choice = shortlist[at]
                estimate = base + options[choice]
                pair = pairs[count]
                pair.estimate, pair.edge, pair.member, pair.choice = estimate, edge, member, choice
                count += (estimate >= floor) & (estimate < ceiling)
            batch.count = count
            if count >= BATCH:
                score_batch(job, batch, beam)
                if beam.count >= 2 * beam.capacity:
                    prune(beam)
