"""The heap, the hash table, selection and masks, each against NumPy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from semdecode.kernels.arena import make_arena, new, new_array, view
from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.heap import new_heap, pop, push
from semdecode.kernels.jit import kernel
from semdecode.kernels.keymap import Item, new_map, slot_for
from semdecode.kernels.masks import LANES, at_least
from semdecode.kernels.selection import cutoff
from semdecode.kernels.structs import f32

ARENA = make_arena(1 << 20)
NUMBERS = st.lists(st.integers(-20, 20), min_size=1, max_size=100).map(np.array)


@kernel
def heap_sort(arena, numbers):
    arena.used = 0
    heap = new_heap(arena, 0)
    for number in numbers:
        item = new(arena, Item, 0)
        item.first_bytes = number
        push(heap, arena, number, item)
    return [pop(heap).first_bytes for _ in numbers]


@kernel
def first_positions(arena, numbers):
    arena.used = 0
    table, found = new_map(arena, 0), np.empty_like(numbers)
    for at, number in enumerate(numbers):
        slot = slot_for(table, extend_key(EMPTY_KEY, number))
        if not slot.item:
            slot.item = view(new(arena, Item, 0), Item)
            slot.item.first_bytes = at
        found[at] = slot.item.first_bytes
    return found


@kernel
def select(numbers, keep):
    return cutoff(numbers, len(numbers), keep)


@kernel
def mask(arena, numbers, bound):
    arena.used = 0
    scores = new_array(arena, f32, len(numbers))
    for at, number in enumerate(numbers):
        scores[at] = number
    return at_least(scores, len(numbers), bound)


@given(NUMBERS)
def test_the_heap_sorts(numbers):
    assert heap_sort(ARENA, numbers) == sorted(numbers, reverse=True)


@given(NUMBERS)
def test_the_map_keeps_its_items_as_it_grows(numbers):
    assert first_positions(ARENA, numbers).tolist() == [numbers.tolist().index(number) for number in numbers]


@given(NUMBERS, st.integers(0, 100))
def test_cutoff_counts_ties(numbers, keep):
    best = np.sort(numbers)[::-1][: keep % len(numbers) + 1]
    assert select(numbers.astype(float), len(best)) == (best[-1], np.sum(best == best[-1]))


@given(NUMBERS, st.integers(-21, 21))
def test_masks(numbers, bound):
    assert mask(ARENA, numbers, float(bound)) == sum(
        1 << at for at in np.flatnonzero(numbers[:LANES] >= bound).tolist()
    )
