"""Filling one stack after another, by the number of positions covered (Koehn 2004)."""

import math

from semdecode.decoder.forest import Node
from semdecode.decoder.job import Job
from semdecode.decoder.options.spans import Spans
from semdecode.decoder.phrase.beam import Limits, new_beam, reset
from semdecode.decoder.phrase.edges import Edges, add_edges
from semdecode.decoder.phrase.future import new_future
from semdecode.decoder.phrase.groups import Group, first_group
from semdecode.decoder.phrase.stack import add_arc, add_member, new_node, recombine, seal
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


@routine
def search_phrases(job: Job, spans: Spans, limits: Limits, wants_alternatives: bool) -> Node:
    """Return the node of all complete translations found, or null if there are none."""
    length = job.source.length
    future = new_future(job, spans)
    future.jump_score *= limits.jump_factor
    mask = 1
    while mask < spans.longest:
        mask = 2 * mask + 1
    stacks = new_structs(job.arena, Edges, mask + 1)  # a ring: only so many stacks have edges at a time
    for at in range(mask + 1):
        stacks[at].count, stacks[at].room, stacks[at].best = 0, 0, -math.inf
    sweep, beam, known = new_sweep(job, limits, spans.longest_list), new_beam(job.arena), new_map(job.arena, 0)
    group = _empty_translation(job)
    goal = group.members.node
    for covered in range(1, length + 1):
        while group:
            seal(job, group, sweep.batch.lm_weights[0])
            add_edges(job, spans, future, group, stacks, mask, limits.width + 3 * limits.margin)
            group = group.next
        is_last = sweep.batch.ends_sentence = covered == length
        doubt = 2 if is_last else 1  # the estimates know nothing of </s>
        sweep.batch.slack = limits.margin if is_last or job.model.lm_count > 1 else limits.late_margin
        reset(beam, limits.capacity, 0.0 if is_last and not wants_alternatives else limits.width)
        edges = stacks[covered & mask]
        if edges.count > 0:
            fill_beam(job, sweep, edges, beam, limits, doubt * limits.margin)
        edges.count, edges.best = 0, -math.inf
        if is_last:
            goal = new_node(job, -math.inf) if beam.count > 0 else null(Node)
            for at in range(beam.count):
                add_arc(job, goal, beam.first[at])
        else:
            group = recombine(job, beam, known)
    job.scored += sweep.batch.scored
    job.joined += sweep.batch.joined
    return goal
