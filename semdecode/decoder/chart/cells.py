"""The chart: for each span, the rules that match it and the hypotheses that they give."""

import math

from semdecode.decoder.chart.rules import LABELS, Rules
from semdecode.decoder.forest import Node
from semdecode.decoder.options.spans import Route, Span
from semdecode.kernels.arena import Arena, new, new_structs, null, view
from semdecode.kernels.heap import Heap, pop
from semdecode.kernels.jit import inline
from semdecode.kernels.structs import Ptr, Struct, Tail, f64, i64
from semdecode.lm.state import Fragment


class Hypothesis(Struct):
    node: Node
    rank: f64  # its score, plus what its first word is expected to gain
    label: i64
    next: "Hypothesis"  # while its cell is filled
    fragments: Tail[Fragment]  # one per LM


class Stack(Struct):
    """The hypotheses of one label in a cell. `inside` and `outside` are scores with no LM across rule boundaries."""

    inside: f64  # of the best derivation; minus infinity if the cell lacks this label
    outside: f64  # of the best way to complete it
    hypotheses: Ptr[Hypothesis]  # best first
    ranks: Ptr[f64]  # theirs
    count: i64
    unsorted: Heap  # the others. Most are never asked for


class Cube(Struct):
    """A source side matched to a span: any of its rules goes with any hypothesis for each gap."""

    rules: Rules
    estimate: f64  # of its best rank
    next: "Cube"
    arity: i64
    gaps: Tail[Stack]


class Cell(Struct):
    span: Span
    stacks: Stack  # one per label
    cubes: Cube
    longer: "Cell"  # the next with the same start
    earlier: "Cell"  # cells are chained in the order of parsing, in which a cell follows all that it builds on
    later: "Cell"


@inline
def new_cell(arena: Arena, start: int, stop: int) -> Cell:
    cell = new(arena, Cell, 0)
    cell.span = new(arena, Span, 0)
    cell.span.start, cell.span.stop, cell.span.route = start, stop, null(Route)
    cell.stacks = new_structs(arena, Stack, LABELS)
    for label in range(LABELS):
        stack = cell.stacks[label]
        stack.inside, stack.outside, stack.count = -math.inf, -math.inf, 0
    cell.cubes, cell.longer, cell.later = null(Cube), null(Cell), null(Cell)
    return cell


@inline
def sort_next(stack: Stack) -> bool:
    """Add the best of the unsorted hypotheses to the sorted ones, if there is one."""
    if stack.unsorted.count == 0:
        return False
    stack.ranks[stack.count] = stack.unsorted.entries.score
    stack.hypotheses[stack.count] = view(pop(stack.unsorted), Hypothesis)
    stack.count += 1
    return True


@inline
def has_label(rules: Rules, label: int) -> bool:
    return bool(rules.labels >> label & 1)


@inline
def promise(cell: Cell) -> float:
    """The best score of a whole derivation through the cell, with no LM across rule boundaries."""
    best = -math.inf
    for label in range(LABELS):
        best = max(best, cell.stacks[label].inside + cell.stacks[label].outside)
    return best


@inline
def score_outsides(top: Cell) -> None:
    for label in range(LABELS):
        top.stacks[label].outside = 0.0
    cell = top
    while cell:
        cube = cell.cubes
        while cube:
            whole = -math.inf
            for label in range(LABELS):
                whole = max(
                    whole, cube.estimate + cell.stacks[label].outside if has_label(cube.rules, label) else whole
                )
            for at in range(cube.arity):
                cube.gaps[at].outside = max(cube.gaps[at].outside, whole - cube.gaps[at].inside)
            cube = cube.next
        cell = cell.earlier
