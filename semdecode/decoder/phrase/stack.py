"""Turning the candidates that a beam kept into groups of recombined hypotheses."""

import math

from semdecode.decoder.forest import Node, new_arc, new_node
from semdecode.decoder.job import Job
from semdecode.decoder.phrase.beam import Beam, Candidate
from semdecode.decoder.phrase.edges import Edge
from semdecode.decoder.phrase.groups import Ending, Group, Hypothesis, describe_step, split_gap
from semdecode.kernels.arena import new, new_array, new_structs, null, view
from semdecode.kernels.hashing import extend_key
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.keymap import Item, KeyMap, clear, slot_for
from semdecode.kernels.structs import Ptr, f32, f64
from semdecode.lm.state import Context, history, total_backoff


@inline
def add_arc(job: Job, node: Node, candidate: Candidate) -> None:
    edge = candidate.edge
    arc = new_arc(job, node, candidate.score, candidate.option, edge.span, 1)
    arc.orientation, arc.distortion, arc.tails[0] = edge.orientation, edge.distortion, candidate.hypothesis.node


@inline
def add_member(job: Job, group: Group, node: Node, contexts: Ptr[Context]) -> None:
    member = new(job.arena, Hypothesis, 0)
    member.node, member.contexts = node, contexts
    member.next, group.members = group.members, member
    group.count += 1


@inline
def _find_target(job: Job, known: KeyMap, edge: Edge, groups: Group) -> Group:
    """Set the edge's target; return the list of groups, with the target in front if it is new."""
    used = job.arena.used
    target = new(job.arena, Group, 0)
    target.key = describe_step(job, edge.group, edge.gap, edge.span.start, edge.span.stop, target)
    slot = slot_for(known, target.key)
    if slot.item:
        edge.target = view(slot.item, Group)
        job.arena.used = used
        return groups
    split_gap(job.arena, edge.group, edge.gap, edge.span.start, target)
    target.members, target.count, target.next = null(Hypothesis), 0, groups
    slot.item, edge.target = view(target, Item), target
    return target


@routine
def recombine(job: Job, beam: Beam, known: KeyMap) -> Group:
    """Return the list of the stack's groups."""
    clear(known, beam.count)  # room for a group and a node per candidate, so the table never grows
    groups = null(Group)
    for at in range(beam.count):
        candidate = beam.first[at]
        edge = candidate.edge
        if not edge.target:
            groups = _find_target(job, known, edge, groups)
        slot = slot_for(known, extend_key(edge.target.key, candidate.key))
        if not slot.item:
            node = new_node(job, -math.inf)
            add_member(job, edge.target, node, candidate.contexts)
            slot.item = view(node, Item)
        add_arc(job, view(slot.item, Node), candidate)
    return groups


@routine
def seal(job: Job, group: Group, lm_weights: Ptr[f64]) -> None:
    """Lay out a complete group's members for the sweep. `lm_weights` are for log10 scores."""
    classes, count, listed = job.model.forward.count, group.count, group.members
    group.members = new_structs(job.arena, Hypothesis, count)
    group.endings = new_structs(job.arena, Ending, job.model.lm_count * count)
    for at in range(count):
        member = group.members[at]
        member.node, member.contexts = listed.node, listed.contexts
        listed = listed.next
        for lm in range(job.model.lm_count):
            context, ending = member.contexts[lm], group.endings[lm * count + at]
            ending.last_word = history(context).id if context.length > 0 else -2
            ending.backoff = lm_weights[lm] * total_backoff(history(context), 0, context.length)
    group.best, group.behind = new_array(job.arena, f64, classes), new_array(job.arena, f32, classes * count)
    for kind in range(classes):
        best = -math.inf
        for at in range(count):
            best = max(best, group.members[at].node.scores[kind])
        group.best[kind] = best
        for at in range(count):
            group.behind[kind * count + at] = group.members[at].node.scores[kind] - best
