"""Filling a cell by cube pruning (Chiang 2007).

Corners are queued by estimate and the LM is asked only about those that are popped, so a cube that is never popped
costs no query.
"""

import math

from semdecode.decoder.chart.cells import Cell, Cube, Hypothesis, sort_next
from semdecode.decoder.chart.rules import LABELS, Symbols, make_option
from semdecode.decoder.forest import new_arc, new_node
from semdecode.decoder.job import LN_10, Job
from semdecode.decoder.options.option import expected_gain, gap_child
from semdecode.kernels.arena import Arena, new, new_array, null, view
from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.heap import Heap, new_heap, pop, push
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.keymap import Item, KeyMap, clear, new_map, slot_for
from semdecode.kernels.structs import Struct, Tail, f64, i32
from semdecode.lm.composer import append_fragment, begin, finish
from semdecode.lm.state import extend_state_key

_FEEDBACK = 0.3  # the share of a corner's surprise that its neighbours, which have much in common with it, inherit
_CAUTION = 0.5  # a worse hypothesis in a gap counts this much extra, since another rule adds more variety


class _Corner(Struct):
    """A choice of one rule of a cube and one hypothesis for each gap."""

    cube: Cube
    estimate: f64  # of its rank
    priority: f64
    first_variable: i32  # its neighbours differ in this dimension or a later one, so each is queued once
    choices: Tail[i32]  # the gaps, then the rule


class Filler(Struct):
    symbols: Symbols
    queue: Heap
    known: KeyMap  # the cell's hypotheses, by state
    best: f64  # rank
    first: Hypothesis  # the same, listed as found, which is roughly best first
    last: Hypothesis


@routine
def new_filler(arena: Arena, symbols: Symbols) -> Filler:
    filler = new(arena, Filler, 0)
    filler.symbols = symbols
    filler.queue, filler.known = new_heap(arena, 64), new_map(arena, 0)
    return filler


@routine
def fill_cell(job: Job, filler: Filler, cell: Cell, pops: int, width: float, margin: float) -> None:
    """Score up to `pops` corners, and keep the hypotheses that rank within `width` of the best."""
    queue, filler.best, filler.first, filler.last = filler.queue, -math.inf, null(Hypothesis), null(Hypothesis)
    floor = _queue_cubes(job, queue, cell, width + 2 * margin)
    if queue.count > job.settings.rules_per_span:
        queue = _shortened(job.arena, queue, job.settings.rules_per_span)
    clear(filler.known, min(pops, 16 * queue.count))
    while pops > 0 and queue.count > 0 and queue.entries.score + margin >= filler.best - width:
        corner = view(pop(queue), _Corner)
        surprise = _score(job, filler, cell, corner, width) - corner.estimate
        _queue_neighbours(job, queue, corner, _FEEDBACK * surprise, _CAUTION if cell.span.start > 0 else 0.0, floor)
        pops -= 1
    _fill_stacks(job, filler, cell, filler.best - width)


@inline
def _queue_cubes(job: Job, queue: Heap, cell: Cell, depth: float) -> float:
    """Queue the best corner of each cube that is within `depth` of the best; return that lowest estimate."""
    best, cube = -math.inf, cell.cubes
    while cube:
        cube.estimate = cube.rules.first.estimate
        for at in range(cube.arity):
            cube.estimate += cube.gaps[at].ranks[0] if cube.gaps[at].count else -math.inf
        best, cube = max(best, cube.estimate), cube.next
    queue.count, cube = 0, cell.cubes
    while cube:
        if cube.estimate > -math.inf and cube.estimate >= best + max(-depth, job.settings.option_threshold):
            corner = new(job.arena, _Corner, cube.arity + 1)
            corner.cube, corner.first_variable = cube, 0
            corner.estimate = corner.priority = cube.estimate
            for at in range(cube.arity + 1):
                corner.choices[at] = 0
            push(queue, job.arena, cube.estimate, view(corner, Item))
        cube = cube.next
    return best - depth


@routine
def _shortened(arena: Arena, queue: Heap, count: int) -> Heap:
    best = new_heap(arena, count)
    while best.count < count:
        estimate = queue.entries.score
        push(best, arena, estimate, pop(queue))
    return best


@inline
def _queue_neighbours(job: Job, queue: Heap, corner: _Corner, bonus: float, caution: float, floor: float) -> None:
    cube = corner.cube
    for at in range(corner.first_variable, cube.arity + 1):
        choice = corner.choices[at]
        if at < cube.arity:
            if choice + 1 == cube.gaps[at].count and not sort_next(cube.gaps[at]):
                continue
            loss = cube.gaps[at].ranks[choice] - cube.gaps[at].ranks[choice + 1]
        elif choice + 1 == cube.rules.count:
            continue
        else:
            loss = cube.rules.first[choice].estimate - cube.rules.first[choice + 1].estimate
        priority = corner.priority - loss * (1 + caution if at < cube.arity else 1)
        if priority + bonus >= floor:
            neighbour = new(job.arena, _Corner, cube.arity + 1)
            neighbour.cube, neighbour.first_variable = cube, at
            neighbour.estimate, neighbour.priority = corner.estimate - loss, priority
            for other in range(cube.arity + 1):
                neighbour.choices[other] = corner.choices[other] + (other == at)
            push(queue, job.arena, priority + bonus, view(neighbour, Item))


@inline
def _child(corner: _Corner, gap: int) -> Hypothesis:
    return corner.cube.gaps[gap].hypotheses[corner.choices[gap]]


@inline
def _score(job: Job, filler: Filler, cell: Cell, corner: _Corner, width: float) -> float:
    """Return the corner's rank."""
    model, arity = job.model, corner.cube.arity
    chosen = corner.cube.rules.first[corner.choices[arity]]
    if not chosen.option:
        make_option(job, filler.symbols, corner.cube.rules.table, chosen)
    rule = chosen.option
    target, score, gain, key = rule.target, rule.score, 0.0, extend_key(EMPTY_KEY, chosen.label)
    for at in range(arity):
        score += _child(corner, at).node.scores[0]
    for index in range(model.lm_count):
        composer, piece = job.composers[index], index
        begin(composer)
        append_fragment(composer, rule.fragments[piece])
        for at in range(target.length if arity else 0):
            if target.words[at] < 0:
                piece += model.lm_count
                append_fragment(composer, _child(corner, gap_child(target.words[at])).fragments[index])
                append_fragment(composer, rule.fragments[piece])
        score += LN_10 * job.settings.weights[model.lms[index].first_value] * composer.score
        gain += expected_gain(job, index, composer.text)
        key = extend_state_key(key, composer.text)
    if score + gain >= filler.best - width:
        filler.best = max(filler.best, score + gain)
        is_goal = cell.span.stop - cell.span.start == job.source.length
        hypothesis = _recombine(job, filler, EMPTY_KEY if is_goal else key, chosen.label)
        hypothesis.rank = max(hypothesis.rank, score + gain)
        arc = new_arc(job, hypothesis.node, score, rule, cell.span, arity)
        for at in range(arity):
            arc.tails[at] = _child(corner, at).node
    return score + gain


@inline
def _recombine(job: Job, filler: Filler, key: int, label: int) -> Hypothesis:
    """The cell's hypothesis for the states that the composers hold."""
    slot = slot_for(filler.known, key)
    if not slot.item:
        hypothesis = new(job.arena, Hypothesis, job.model.lm_count)
        hypothesis.node, hypothesis.rank, hypothesis.label = new_node(job, -math.inf), -math.inf, label
        for index in range(job.model.lm_count):
            hypothesis.fragments[index] = finish(job.composers[index], job.arena)
        if filler.last:
            filler.last.next = hypothesis
        else:
            filler.first = hypothesis
        hypothesis.next, filler.last = null(Hypothesis), hypothesis
        slot.item = view(hypothesis, Item)
    return view(slot.item, Hypothesis)


@inline
def _fill_stacks(job: Job, filler: Filler, cell: Cell, threshold: float) -> None:
    for label in range(LABELS):
        stack, room, hypothesis = cell.stacks[label], filler.known.count, filler.first
        if stack.inside > -math.inf:
            stack.hypotheses, stack.ranks = new_array(job.arena, Hypothesis, room), new_array(job.arena, f64, room)
            stack.unsorted = new_heap(job.arena, room)
            while hypothesis:
                if hypothesis.label == label and hypothesis.rank >= threshold:
                    push(stack.unsorted, job.arena, hypothesis.rank, view(hypothesis, Item))
                hypothesis = hypothesis.next
            sort_next(stack)
