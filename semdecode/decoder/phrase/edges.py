"""The legal steps from a group, and what each is likely to lead to."""

import math

from semdecode.decoder.job import Job
from semdecode.decoder.options.spans import Span, Spans
from semdecode.decoder.orientation import direction, pack
from semdecode.decoder.phrase.constraints import obeys_constraints
from semdecode.decoder.phrase.future import Future, distance, run_score
from semdecode.decoder.phrase.groups import NO_SWAP, Gap, Group, is_uncovered
from semdecode.decoder.views import DISTORTION
from semdecode.kernels.arena import Arena, new_structs, null
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Struct, f64, i32, i64


class Edge(Struct):
    """Every member of a group, times every option of a span."""

    estimate: f64  # of the best pair's rank
    cost: f64  # the weighted distortion and input scores
    future: f64  # a hypothesis's rank is its score plus this
    group: Group
    span: Span
    gap: Gap  # of the group, that the span lies in
    target: Group  # null until a pair is kept
    orientation: i32
    distortion: i32


class Edges(Struct):
    """The edges into one stack."""

    first: Edge
    count: i64
    room: i64
    best: f64  # estimate


@inline
def _append(arena: Arena, edges: Edges) -> Edge:
    if edges.count == edges.room:
        edges.room = 2 * edges.room + 64
        moved = new_structs(arena, Edge, edges.room)
        for at in range(edges.count):
            moved[at] = edges.first[at]
        edges.first = moved
    edges.count += 1
    return edges.first[edges.count - 1]


@inline
def _early_distortion(group: Group, start: int, stop: int) -> int:
    """Moore and Quirk (2007), as Moses's -early-distortion-cost has it."""
    first_gap = group.gaps.start
    if start == first_gap:
        return 0
    return -2 * (stop - (start if stop < group.stop else max(group.stop, first_gap)))


@inline
def _jumps_owed(future: Future, group: Group, index: int, start: int, stop: int) -> tuple[int, int]:
    """The least number of jumps that will finish the input after a step into gap `index`, and their total length."""
    gaps, last = group.gaps, group.gap_count - 1
    keeps_left, keeps_right = start > gaps[index].start, stop < gaps[index].stop
    gap_count = last + keeps_left + keeps_right
    if gap_count == 0:
        return 0, 0
    leftmost, rightmost = gaps.start, gaps[last].stop
    if start == leftmost:
        leftmost = stop if keeps_right else gaps[1].start
    if stop == rightmost:
        rightmost = start if keeps_left else gaps[last - 1].stop
    islands = rightmost - leftmost - (future.length - group.covered - (stop - start))
    return gap_count - (stop == leftmost), abs(stop - leftmost) + islands


@routine
def add_edges(job: Job, spans: Spans, future: Future, group: Group, stacks: Edges, mask: int, slack: float) -> None:
    """File each legal step under `stacks[covered positions & mask]`, unless it is `slack` behind the best there."""
    model, settings = job.model, job.settings
    limit, first_gap = settings.distortion_limit, group.gaps.start
    weight = settings.weights[DISTORTION]
    owed_weight = 0.0 if settings.early_distortion_cost else weight * future.arcs_per_position
    room_left, room_right = group.start != NO_SWAP, is_uncovered(group, group.stop)
    all_gaps = 0.0
    for index in range(group.gap_count):
        all_gaps += run_score(future, group.gaps[index].start, group.gaps[index].stop)
    for index in range(group.gap_count):
        gap = group.gaps[index]
        other_gaps = all_gaps - run_score(future, gap.start, gap.stop)
        for start in range(gap.start, min(gap.stop, first_gap + future.reach)):
            jump = distance(future, group.stop, start)
            if jump > limit:
                continue
            left_behind = other_gaps + run_score(future, gap.start, start)
            span = spans.starting_at[start]
            while (
                span
                and span.stop <= gap.stop
                and (start == first_gap or distance(future, first_gap, span.stop) <= limit)
            ):
                stop = span.stop
                to_phrase = direction(group.start, group.stop, start, stop)
                to_block = (
                    direction(group.blocks.start, group.blocks.stop, start, stop) if model.uses_blocks else to_phrase
                )
                orientation = pack(to_phrase, to_block, room_left, room_right)
                distortion = _early_distortion(group, start, stop) if settings.early_distortion_cost else -jump
                cost = weight * distortion + span.input_score
                jumps, owed = _jumps_owed(future, group, index, start, stop)
                ahead = left_behind + run_score(future, stop, gap.stop) + jumps * future.jump_score - owed * owed_weight
                best_member = group.scores[(model.forward.of_orientation[orientation] + 1) * (group.count + 1) - 1]
                estimate = best_member + cost + span.options.best[model.backward.of_orientation[orientation]] + ahead
                edges = stacks[(group.covered + stop - start) & mask]
                is_promising = estimate > -math.inf and estimate + slack >= edges.best
                if is_promising and (not job.source.markup.next_wall or obeys_constraints(job, group, start, stop)):
                    edges.best = max(edges.best, estimate)
                    edge = _append(job.arena, edges)
                    edge.estimate, edge.cost, edge.future = estimate, cost, ahead
                    edge.group, edge.span, edge.gap, edge.target = group, span, gap, null(Group)
                    edge.orientation, edge.distortion = orientation, distortion
                span = span.next
