"""Listing the derivations of a forest, best first, doing only the work that is asked for (Huang and Chiang 2005)."""

from semdecode.decoder.forest import Arc, Node
from semdecode.decoder.job import Job
from semdecode.decoder.options.option import gap_child, word_hash
from semdecode.kernels.arena import new, new_array, new_structs, null, view
from semdecode.kernels.hashing import extend_key
from semdecode.kernels.heap import Heap, new_heap, pop, push
from semdecode.kernels.intrinsics import wrapping_add
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.keymap import Item, KeyMap, new_map, slot_for
from semdecode.kernels.structs import Ptr, Struct, Tail, f64, i32, i64

_BASE = (1 << 61) - 1 - 0x5DEECE66C


class Request(Struct):
    size: i64
    distinct: i64
    visits: i64  # as in Moses, distinct texts are sought among this many derivations only; 0 is no limit


class Derivation(Struct):
    score: f64
    arc: Arc  # null for the empty translation
    ranking: "Ranking"
    next: "Derivation"  # in the ranking; null until it is needed
    text_key: i64  # a polynomial in the hashes of its words, so that it can be put together from its parts
    text_shift: i64  # the base to the power of its length
    words: i32
    steps: i32
    first_variable: i64  # successors differ in this child or a later one, so each is made once
    children: Tail["Derivation"]  # null until needed, for the best of a tail


class Ranking(Struct):
    """The derivations of a node, given the class of the step after it."""

    best: Derivation
    last: Derivation
    popped: Derivation  # its successors are not yet in the queue
    queue: Heap  # null until first needed
    salt: i64
    waiting: "Ranking"  # the one that needs this one's next derivation


@inline
def _is_exhausted(ranking: Ranking) -> bool:
    return ranking.queue.count == 0 and not ranking.popped


@routine
def _ranking(job: Job, node: Node, kind: int, ends_sentence: bool) -> Ranking:
    """The node's ranking for a class, with the best derivation of each arc queued."""
    arena = job.arena
    if not node.rankings:
        node.rankings = view(new_structs(arena, Ranking, job.model.forward.count), Item)
        for other in range(job.model.forward.count):
            view(node.rankings, Ranking)[other].queue = null(Heap)
    ranking = view(node.rankings, Ranking)[kind]
    if not ranking.queue:
        ranking.best = ranking.last = ranking.popped = null(Derivation)
        ranking.salt = extend_key(arena.used, 1)
        ranking.queue = new_heap(arena, 4)
        arc = node.arcs
        if not arc:
            ranking.best = ranking.last = _new_derivation(job, ranking, arc, 0.0)
        while arc:
            score = arc.score if ends_sentence else arc.score + arc.option.reordering[kind]
            push(ranking.queue, arena, score, view(_new_derivation(job, ranking, arc, score), Item))
            arc = arc.next
    return ranking


@inline
def _new_derivation(job: Job, ranking: Ranking, arc: Arc, score: float) -> Derivation:
    arity = arc.arity if arc else 0
    derivation = new(job.arena, Derivation, arity)
    derivation.score, derivation.arc, derivation.ranking, derivation.next = score, arc, ranking, null(Derivation)
    derivation.text_key = derivation.text_shift = derivation.words = derivation.steps = derivation.first_variable = 0
    for at in range(arity):
        derivation.children[at] = null(Derivation)
    return derivation


@inline
def _queue_successors(job: Job, ranking: Ranking) -> Ranking:
    """Queue the popped derivation with one child replaced by its next best; or return a ranking that must go first."""
    popped = ranking.popped
    for at in range(popped.first_variable, popped.arc.arity):
        child = popped.children[at]
        if not child.next and not _is_exhausted(child.ranking):
            return child.ranking
    for at in range(popped.first_variable, popped.arc.arity):
        child = popped.children[at]
        if child.next:
            successor = _new_derivation(job, ranking, popped.arc, popped.score - child.score + child.next.score)
            for other in range(popped.arc.arity):
                successor.children[other] = popped.children[other]
            successor.children[at], successor.first_variable = child.next, at
            push(ranking.queue, job.arena, successor.score, view(successor, Item))
    ranking.popped = null(Derivation)
    return null(Ranking)


@inline
def _find_children(job: Job, derivation: Derivation) -> Ranking:
    """Give a derivation its children; or return a ranking that must go first."""
    arc = derivation.arc
    for at in range(arc.arity):
        if not derivation.children[at]:
            tail = _ranking(job, arc.tails[at], job.model.forward.of_orientation[arc.orientation], False)
            if not tail.best:
                return tail
            derivation.children[at] = tail.best
    return null(Ranking)


@inline
def _sum_up(job: Job, derivation: Derivation) -> None:
    """Work out the text key and the counts from those of the children."""
    target, children = derivation.arc.option.target, derivation.children
    key, shift = (0, 1) if job.settings.is_chart else (children[0].text_key, children[0].text_shift)
    for at in range(target.length):
        if target.words[at] >= 0:
            part_key, part_shift = word_hash(target, at), _BASE
        else:
            child = children[gap_child(target.words[at])]
            part_key, part_shift = child.text_key, child.text_shift
        key, shift = wrapping_add(key * part_shift, part_key), shift * part_shift
    derivation.text_key, derivation.text_shift = key, shift
    derivation.words, derivation.steps = target.length - target.gaps, 1
    for at in range(derivation.arc.arity):
        derivation.words += children[at].words
        derivation.steps += children[at].steps


@inline
def _is_new(seen: KeyMap, derivation: Derivation) -> bool:
    slot = slot_for(seen, extend_key(derivation.ranking.salt, derivation.text_key))
    is_new = not slot.item
    slot.item = view(derivation, Item)
    return is_new


@routine
def _advance(job: Job, root: Ranking, seen: KeyMap) -> None:
    """Add one derivation to the ranking, unless it has no more. With `seen`, no ranking repeats a text."""
    ranking = root
    root.waiting = null(Ranking)
    while ranking:
        needed = _queue_successors(job, ranking) if ranking.popped else null(Ranking)
        if not needed and ranking.queue.count > 0:
            needed = _find_children(job, view(ranking.queue.entries.item, Derivation))
        if needed:
            needed.waiting, ranking = ranking, needed
        elif ranking.queue.count == 0:
            ranking = ranking.waiting
        else:
            derivation = ranking.popped = view(pop(ranking.queue), Derivation)
            _sum_up(job, derivation)
            if not seen or _is_new(seen, derivation):
                if ranking.last:
                    ranking.last.next = derivation
                else:
                    ranking.best = derivation
                ranking.last, ranking = derivation, ranking.waiting


@routine
def best_derivations(job: Job, goal: Node, request: Request) -> tuple[Ptr[Derivation], int]:
    size, distinct, visits = request.size, bool(request.distinct), request.visits
    found, count = new_array(job.arena, Derivation, size), 0
    if not goal:
        return found, 0
    root = _ranking(job, goal, 0, True)
    seen = new_map(job.arena, size if distinct else 0)
    everywhere = distinct and visits == 0
    visited, derivation = 0, null(Derivation)
    while count < size and (visited < visits or visits == 0):
        _advance(job, root, seen if everywhere else null(KeyMap))
        derivation = derivation.next if derivation else root.best
        if not derivation:
            break
        visited += 1
        if everywhere or not distinct or _is_new(seen, derivation):
            found[count] = derivation
            count += 1
    return found, count
