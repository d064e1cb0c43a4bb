"""Filling one stack after another, by the number of positions covered (Koehn 2004)."""

import math

from semdecode.decoder.forest import Node, new_node
from semdecode.decoder.job import Job
from semdecode.decoder.limits import Limits
from semdecode.decoder.options.spans import Spans
from semdecode.decoder.phrase.beam import new_beam
from semdecode.decoder.phrase.edges import Edges, add_edges
from semdecode.decoder.phrase.future import new_future
from semdecode.decoder.phrase.groups import Group, first_group
from semdecode.decoder.phrase.stack import add_arc, add_member, recombine, seal
from semdecode.decoder.phrase.sweep import fill_beam, new_sweep
from semdecode.kernels.arena import new_array, new_structs, null
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.keymap import new_map
from semdecode.lm.composer import begin_sentence
from semdecode.lm.state import Context, copy_context, new_context


@inline
def _empty_translation(job: Job) -> Group:
    contexts = new_array(job.arena, Context, job.model.lm_count)
    for index in range(job.model.lm_count):
        begin_sentence(job.composers[index])
        contexts[index] = copy_context(job.composers[index].text.right, new_context(job.arena, 1))
    group = first_group(job)
    add_member(job, group, new_node(job, 0.0), contexts)
    return group


@inline
def _new_ring(job: Job, longest_span: int) -> tuple[Edges, int]:
    """Only the next few stacks have edges at a time, so they share a ring. Returns it and the mask for its index."""
    mask = 1
    while mask < longest_span:
        mask = 2 * mask + 1
    ring = new_structs(job.arena, Edges, mask + 1)
    for at in range(mask + 1):
        ring[at].count, ring[at].room, ring[at].best = 0, 0, -math.inf
    return ring, mask


@routine
def search_phrases(job: Job, spans: Spans, limits: Limits) -> Node:
    """Return the node of all complete translations found, or null if there are none."""
    future = new_future(job, spans)
    ring, mask = _new_ring(job, spans.longest)
    sweep, beam, known = new_sweep(job, limits), new_beam(job.arena), new_map(job.arena, 0)
    group = _empty_translation(job)
    if job.source.length == 0:
        return group.members.node
    for covered in range(1, job.source.length + 1):
        if covered > 1:
            group = recombine(job, beam, known)
        while group:
            seal(job, group, sweep.batch.lm_weights)
            add_edges(job, spans, future, group, ring, mask, limits.width + 2 * limits.margin)
            group = group.next
        edges = ring[covered & mask]
        fill_beam(job, sweep, edges, beam, limits)
        edges.count, edges.best = 0, -math.inf
    goal = new_node(job, -math.inf) if beam.count > 0 else null(Node)
    for at in range(beam.count):
        add_arc(job, goal, beam.first[at])
    return goal
