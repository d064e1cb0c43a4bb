"""What a search leaves behind: every way that it kept of reaching each hypothesis."""

from semdecode.decoder.job import Job
from semdecode.decoder.options.option import Option
from semdecode.decoder.options.spans import Span
from semdecode.kernels.arena import new, null
from semdecode.kernels.jit import inline
from semdecode.kernels.keymap import Item
from semdecode.kernels.structs import Struct, Tail, f64, i32


class Node(Struct):
    """Derivations that no later step can tell apart, except by the forward reordering scores of their last option.

    So a node has a best score for each class that the next step may fall in.
    """

    arcs: "Arc"  # null in the node that a phrase-based search starts from
    rankings: Item  # belongs to n-best extraction; null until then
    scores: Tail[f64]  # per forward class, with that forward score counted


class Arc(Struct):
    """An option applied to earlier nodes: to the previous one in phrase-based search, to one per gap in a chart."""

    next: "Arc"  # into the same node
    score: f64  # of the best derivation that ends with this arc, before any forward score
    option: Option
    span: Span
    orientation: i32
    distortion: i32  # the feature's value
    arity: i32
    tails: Tail[Node]


@inline
def new_node(job: Job, score: float) -> Node:
    node = new(job.arena, Node, job.model.forward.count)
    node.arcs, node.rankings = null(Arc), null(Item)
    for kind in range(job.model.forward.count):
        node.scores[kind] = score
    return node


@inline
def new_arc(job: Job, node: Node, score: float, option: Option, span: Span, arity: int) -> Arc:
    """Add an arc to the node, as a monotone step, and raise the node's scores to match. The caller sets its tails."""
    arc = new(job.arena, Arc, arity)
    arc.next, node.arcs = node.arcs, arc
    arc.score, arc.option, arc.span, arc.arity = score, option, span, arity
    arc.orientation = arc.distortion = 0
    for kind in range(job.model.forward.count):
        node.scores[kind] = max(node.scores[kind], score + option.reordering[kind])
    return arc
