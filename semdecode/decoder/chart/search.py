"""Searching a chart in two passes.

Parsing gives every cell the score of the best whole derivation through it, with no LM across the boundaries of rules.
The second pass brings in the LM, and spends on each cell according to that promise.
"""

import math

from semdecode.decoder.chart.cells import Cell, promise, score_outsides
from semdecode.decoder.chart.cubes import fill_cell, new_filler
from semdecode.decoder.chart.parser import parse
from semdecode.decoder.chart.rules import LABELS, new_symbols
from semdecode.decoder.forest import Node
from semdecode.decoder.job import Job
from semdecode.decoder.limits import Limits
from semdecode.kernels.arena import null
from semdecode.kernels.jit import inline, routine

_PREFIX_POPS = 200  # cells that start the sentence are few, and it is there that most search errors are made
_DECAY = 3.0  # how fast pops fall as a cell's promise goes from the best to a whole width behind


@routine
def search_chart(job: Job, limits: Limits) -> Node:
    """Return the node of all complete translations found, or null if there are none."""
    symbols = new_symbols(job.arena)
    cell = top = parse(job, symbols)
    if not top or top.span.stop - top.span.start < job.source.length:
        return null(Node)
    score_outsides(top)
    best, filler = promise(top), new_filler(job.arena, symbols)
    while cell.earlier:
        cell = cell.earlier
    while cell:
        deficit = max(best - promise(cell), 0.0)
        if deficit < math.inf and deficit <= limits.width:
            fill_cell(job, filler, cell, _pops(cell, deficit, limits), _width(cell, deficit, limits), limits.margin)
        cell = cell.later
    for label in range(LABELS):
        if top.stacks[label].count > 0:
            return top.stacks[label].hypotheses[0].node
    return null(Node)


@inline
def _pops(cell: Cell, deficit: float, limits: Limits) -> int:
    if cell.span.start == 0:
        return min(4 * limits.capacity, 2 * limits.capacity + _PREFIX_POPS)
    return int(limits.capacity * math.exp(-_DECAY * deficit / limits.width)) + 1


@inline
def _width(cell: Cell, deficit: float, limits: Limits) -> float:
    return limits.width - (deficit / 2 if cell.span.start == 0 else deficit)
