"""A growing hash table from 64-bit keys to structs."""

from semdecode.kernels.arena import Arena, new, new_structs, null
from semdecode.kernels.intrinsics import multiply_high, prefetch
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Struct, i64


class Item(Struct):
    """Stands for any struct: `view` converts to and from it."""

    first_bytes: i64


class Slot(Struct):
    key: i64
    item: Item  # null in an empty slot


class KeyMap(Struct):
    arena: Arena
    slots: Slot
    room: i64  # slots allocated
    size: i64  # slots in use as the table
    count: i64


@routine
def new_map(arena: Arena, expected: int) -> KeyMap:
    table = new(arena, KeyMap, 0)
    table.arena = arena
    table.room = 0
    clear(table, expected)
    return table


@routine
def clear(table: KeyMap, expected: int) -> None:
    """Empty the table, in time proportional to the number of keys expected next."""
    table.size = 4 * expected + 4
    if table.size > table.room:
        table.room = 2 * table.size
        table.slots = new_structs(table.arena, Slot, table.room)
    table.count = 0
    slots = table.slots
    for at in range(table.size):
        slots[at].item = null(Item)


@inline
def _probe(table: KeyMap, key: int) -> Slot:
    at = multiply_high(key, table.size)
    while table.slots[at].item and table.slots[at].key != key:
        at = at + 1 if at + 1 < table.size else 0
    return table.slots[at]


@inline
def prefetch_slot(table: KeyMap, key: int) -> None:
    prefetch(table.slots[multiply_high(key, table.size)])


@routine
def _grow(table: KeyMap) -> None:
    slots, size, count = table.slots, table.size, table.count
    table.room = 0
    clear(table, count)
    for at in range(size):
        if slots[at].item:
            _probe(table, slots[at].key)[0] = slots[at]
    table.count = count


@inline
def slot_for(table: KeyMap, key: int) -> Slot:
    """The slot of a well-mixed key. If its item is null, the caller sets it before using the table again."""
    if 2 * table.count > table.size:
        _grow(table)
    slot = _probe(table, key)
    table.count += not slot.item
    slot.key = key
    return slot
