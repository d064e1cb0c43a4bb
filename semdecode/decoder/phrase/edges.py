"""The legal steps from a group, and what each is likely to lead to."""

from semdecode.decoder.job import Job
from semdecode.decoder.options.lists import ENDS, GOES_ON, MAY_JUMP, MUST_JUMP, situation_of
from semdecode.decoder.options.spans import Span, Spans
from semdecode.decoder.orientation import direction, pack
from semdecode.decoder.phrase.constraints import obeys_constraints
from semdecode.decoder.phrase.future import Future, distance, run_score
from semdecode.decoder.phrase.groups import NO_SWAP, Gap, Group, is_uncovered
from semdecode.decoder.views import DISTORTION
from semdecode.kernels.arena import Arena, copy_structs, new_structs, null
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr, Struct, f64, i32, i64

# Both were chosen on development text.
_PER_JUMP = 0.55  # the share of its usual cost that an owed jump is charged, since a search picks the cheap ones
_DETOUR = 3.0  # so many usual jumps can avoid a costly one


class Edge(Struct):
    """Every member of a group, times every option of a span."""

    estimate: f64  # of the best pair's rank
    swept: f64  # the pairs with at least this estimate have been taken
    leader: Ptr[f64]  # the best rank so far with the coverage that the edge leads to
    group: Group
    span: Span
    cost: f64  # the weighted distortion and input scores
    future: f64  # a hypothesis's rank is its score, plus this, plus the forward score that the outlook suggests
    gap: Gap  # of the group, that the span lies in
    target: Group  # null until a pair is kept
    orientation: i32
    distortion: i32
    forward_class: i32
    backward_class: i32
    outlook: i32


class Edges(Struct):
    """The edges into one stack."""

    first: Edge
    count: i64
    room: i64
    best: f64  # estimate


@inline
def _next_edge(arena: Arena, edges: Edges) -> Edge:
    """The place for one more edge. It is kept if the count is then raised."""
    if edges.count == edges.room:
        edges.room = 2 * edges.room + 64
        edges.first = copy_structs(edges.first, edges.count, new_structs(arena, Edge, edges.room))
    return edges.first[edges.count]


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
    limit, first_gap = job.settings.distortion_limit, group.gaps.start
    room_right = is_uncovered(group, group.stop)
    all_gaps = 0.0
    for index in range(group.gap_count):
        all_gaps += run_score(future, group.gaps[index].start, group.gaps[index].stop)
    for index in range(group.gap_count):
        gap = group.gaps[index]
        other_gaps = all_gaps - run_score(future, gap.start, gap.stop)
        for start in range(gap.start, min(gap.stop, first_gap + future.reach)):
            span = spans.starting_at[start] if distance(future, group.stop, start) <= limit else null(Span)
            left_behind = other_gaps + run_score(future, gap.start, start)
            while span and span.stop <= gap.stop:
                if start > first_gap and distance(future, first_gap, span.stop) > limit:
                    if not future.is_lattice:
                        break
                elif not job.source.markup.next_wall or obeys_constraints(job, group, start, span.stop):
                    edges = stacks[(group.covered + span.stop - start) & mask]
                    edge = _next_edge(job.arena, edges)
                    edge.future = left_behind + run_score(future, span.stop, gap.stop)
                    _describe(job, future, group, index, span, room_right, edge)
                    edges.best = max(edges.best, edge.estimate)
                    edges.count += edge.estimate + slack > edges.best
                span = span.next


@inline
def _describe(job: Job, future: Future, group: Group, index: int, span: Span, room_right: bool, edge: Edge) -> None:
    """Complete an edge whose `future` holds the score of the runs that it leaves uncovered."""
    model, start, stop, gap = job.model, span.start, span.stop, group.gaps[index]
    to_phrase = to_block = direction(group.start, group.stop, start, stop)
    if model.uses_blocks:
        to_block = direction(group.blocks.start, group.blocks.stop, start, stop)
    orientation = pack(to_phrase, to_block, group.start != NO_SWAP, room_right)
    forward, backward = model.forward.of_orientation[orientation], model.backward.of_orientation[orientation]
    jumps, length = _jumps_owed(future, group, index, start, stop)
    outlook = GOES_ON if jumps == 0 else MAY_JUMP if stop < gap.stop else MUST_JUMP
    if group.covered + stop - start == future.length:
        outlook = ENDS
    if job.settings.early_distortion_cost:
        distortion, owed = _early_distortion(group, start, stop), 0.0
    else:
        distortion, owed = -distance(future, group.stop, start), length * future.arcs_per_position
    weight = job.settings.weights[DISTORTION]
    cost, ahead = weight * distortion + span.input_score, edge.future - weight * (owed + jumps)
    ahead -= _PER_JUMP * future.jump_cost * jumps
    if index > 0 and start == gap.start:  # a gap lies behind, and no swap leads into it
        going_back = span.options.best[situation_of(0, outlook)] - span.options.going_back
        ahead -= min(_PER_JUMP * going_back, _DETOUR * future.jump_cost)
    edge.estimate = group.best[forward] + cost + span.options.best[situation_of(backward, outlook)] + ahead
    edge.group, edge.span, edge.gap, edge.target, edge.cost, edge.future = group, span, gap, null(Group), cost, ahead
    edge.orientation, edge.distortion = orientation, distortion
    edge.forward_class, edge.backward_class, edge.outlook = forward, backward, outlook
