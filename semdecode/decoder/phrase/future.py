"""Tables over the runs of an input that a hypothesis may leave uncovered: their best score and their length."""

import math

from semdecode.decoder.job import Job
from semdecode.decoder.options.lists import GOES_ON, MUST_JUMP, situation_of
from semdecode.decoder.options.spans import Spans
from semdecode.decoder.source_view import LATTICE, arc_stop, first_arc
from semdecode.kernels.arena import new, new_array
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr, Struct, f32, f64, i32, i64

FAR = 1 << 30
"""The distance between nodes that are not connected, or not within the distortion limit."""


class Future(Struct):
    length: i64
    reach: i64  # nothing is covered further than this from the first gap, so no inner run is longer
    inner: Ptr[f32]  # by stop, then by length up to `reach`
    tail: Ptr[f64]  # by start, for runs to the end
    distances: Ptr[i32]  # like `inner`; in lattices only
    is_lattice: i64
    arcs_per_position: f64
    jump_cost: f64  # what reordering models usually charge for a jump, over a monotone step


@inline
def run_score(future: Future, start: int, stop: int) -> float:
    """The likely best score for covering a run; minus infinity if no options do."""
    return future.tail[start] if stop == future.length else future.inner[stop * (future.reach + 1) + stop - start]


@inline
def distance(future: Future, one: int, other: int) -> int:
    """The number of words between two nodes, along the shortest way."""
    positions = abs(one - other)
    if not future.is_lattice:
        return positions
    return FAR if positions > future.reach else future.distances[max(one, other) * (future.reach + 1) + positions]


@routine
def new_future(job: Job, spans: Spans) -> Future:
    source = job.source
    future = new(job.arena, Future, 0)
    future.length = source.length
    future.is_lattice = source.markup.kind == LATTICE
    longest_arc = spans.longest if future.is_lattice else 1
    future.reach = min(source.length, max(job.settings.distortion_limit, 1) * longest_arc)
    future.arcs_per_position = 1.0
    future.jump_cost = _usual_jump_cost(job, spans)
    _score_runs(job, spans, future)
    if future.is_lattice:
        _measure_distances(job, future)
    return future


@inline
def _usual_jump_cost(job: Job, spans: Spans) -> float:
    """The mean loss of the best options when they are entered and left by jumps."""
    total, count = 0.0, 0
    for start in range(job.source.length):
        span = spans.starting_at[start]
        if span and span.options.future > -math.inf:
            best, jumping = span.options.best, -math.inf
            for backward in range(min(1, job.model.backward.count - 1), job.model.backward.count):
                jumping = max(jumping, best[situation_of(backward, MUST_JUMP)])
            total += best[situation_of(0, GOES_ON)] - jumping
            count += 1
    return total / count if total > 0 else 0.0


@inline
def _score_runs(job: Job, spans: Spans, future: Future) -> None:
    width = future.reach + 1
    future.inner = new_array(job.arena, f32, (future.length + 1) * width)
    future.tail = new_array(job.arena, f64, future.length + 1)
    for stop in range(future.length + 1):
        is_tail = stop == future.length
        future.inner[stop * width] = future.tail[stop] = 0.0
        for start in range(stop - 1, -1 if is_tail else max(stop - width, -1), -1):
            best, span = -math.inf, spans.starting_at[start]
            while span and span.stop <= stop:
                best = max(best, span.options.future + span.input_score + run_score(future, span.stop, stop))
                span = span.next
            if is_tail:
                future.tail[start] = best
            else:
                future.inner[stop * width + stop - start] = best


@inline
def _measure_distances(job: Job, future: Future) -> None:
    source, width = job.source, future.reach + 1
    future.distances = new_array(job.arena, i32, (future.length + 1) * width)
    for stop in range(future.length + 1):
        row = future.distances + stop * width
        row[0] = 0
        for start in range(stop - 1, max(stop - width, -1), -1):
            shortest = FAR
            for arc in range(first_arc(source, start), first_arc(source, start + 1)):
                if arc_stop(source, arc) <= stop:
                    shortest = min(shortest, 1 + row[stop - arc_stop(source, arc)])
            row[stop - start] = shortest
    arcs = node = 0
    while node < future.length and first_arc(source, node) < first_arc(source, node + 1):
        node = arc_stop(source, first_arc(source, node))
        arcs += 1
    future.arcs_per_position = arcs / max(node, 1)
