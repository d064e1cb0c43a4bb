"""Searching a chart in two passes.

Parsing gives every cell the score of the best whole derivation through it, with no LM across the boundaries of rules.
The second pass brings in the LM, and spends on each cell according to that promise.
"""

import math

from semdecode.decoder.chart.cells import promise, score_outsides
from semdecode.decoder.chart.cubes import fill_cell, new_filler
from semdecode.decoder.chart.parser import parse
from semdecode.decoder.forest import Node
from semdecode.decoder.job import Job
from semdecode.decoder.limits import Limits
from semdecode.decoder.options.rules import LABELS
from semdecode.kernels.arena import null
from semdecode.kernels.jit import routine


@routine
def search_chart(job: Job, limits: Limits) -> Node:
    """Return the node of all complete translations found, or null if there are none."""
    cell = top = parse(job)
    if not top or top.span.stop - top.span.start < job.source.length:
        return null(Node)
    score_outsides(top)
    best, filler = promise(top), new_filler(job.arena)
    while cell.earlier:
        cell = cell.earlier
    while cell:
        if promise(cell) > -math.inf:
            deficit = max(best - promise(cell), 0.0)
            if cell.span.start == 0:
                pops, width = limits.capacity * limits.glue, limits.glue_width - limits.glue_slope * deficit
            else:
                pops, width = limits.capacity * math.exp(-deficit * limits.decay), limits.width - limits.slope * deficit
            if width >= 0:
                fill_cell(job, filler, cell, int(pops) + 1, width, limits.margin)
        cell = cell.later
    for label in range(LABELS):
        if top.stacks[label].count > 0:
            return top.stacks[label].hypotheses[0].node
    return null(Node)
