"""A growing priority queue of structs, highest score first."""

from semdecode.kernels.arena import Arena, copy_structs, new, new_structs
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.keymap import Item
from semdecode.kernels.structs import Struct, f64, i64


class Entry(Struct):
    score: f64
    item: Item


class Heap(Struct):
    entries: Entry  # entries[0] is the best
    count: i64
    room: i64


@routine
def new_heap(arena: Arena, room: int) -> Heap:
    heap = new(arena, Heap, 0)
    heap.room = room + 1
    heap.entries = new_structs(arena, Entry, heap.room)
    heap.count = 0
    return heap


@inline
def push(heap: Heap, arena: Arena, score: float, item: Item) -> None:
    if heap.count == heap.room:
        heap.room *= 2
        heap.entries = copy_structs(heap.entries, heap.count, new_structs(arena, Entry, heap.room))
    entries, at = heap.entries, heap.count
    heap.count += 1
    while at > 0 and entries[(at - 1) >> 1].score < score:
        entries[at] = entries[(at - 1) >> 1]
        at = (at - 1) >> 1
    entries[at].score = score
    entries[at].item = item


@routine
def pop(heap: Heap) -> Item:
    entries = heap.entries
    best = entries.item
    heap.count -= 1
    last = entries[heap.count]
    at, child = 0, 1
    while child < heap.count:
        child += entries[child + 1].score > entries[child].score  # at the end, that is `last` itself
        if entries[child].score <= last.score:
            break
        entries[at] = entries[child]
        at, child = child, 2 * child + 1
    entries[at] = last
    return best
