import numpy as np
import pytest

from semdecode.kernels.arena import Arena, ArenaFullError, make_arena, new, new_array, new_structs, null
from semdecode.kernels.intrinsics import multiply_high, prefetch, shift_right
from semdecode.kernels.jit import kernel
from semdecode.kernels.structs import Ptr, Struct, Tail, f32, f64, i32


class Link(Struct):
    value: f32
    next: "Link"
    count: i32
    numbers: Ptr[i32]
    extra: Tail[f64]


def test_kernels_read_and_write_what_python_built():
    numbers = np.array([3, 4, 5], np.int32)
    first = Link(value=1.5, numbers=numbers, next=Link(value=2.0))
    assert sum_chain(first) == 3.5
    assert numbers.tolist() == [3, 8, 5]
    assert first.count == 2


def test_arena_memory_holds_structs_tails_and_arrays():
    assert use_arena(make_arena(4096), 10) == sum(range(10)) + 7 + 9


def test_a_full_arena_raises():
    with pytest.raises(ArenaFullError):
        use_arena(make_arena(4096), 1000)


def test_a_pointer_refuses_an_array_of_another_type():
    with pytest.raises(TypeError):
        Link(numbers=np.zeros(3, np.int64))


def test_integer_intrinsics_treat_int64_as_unsigned():
    assert unsigned(-3, 1000) == ((2**64 - 3) * 1000 >> 64, (2**64 - 3) >> 5)


@kernel
def sum_chain(first):
    total = 0.0
    link = first
    while link:
        prefetch(link.next)
        total += link.value
        first.count += 1
        link = link.next
    (first.numbers + 1)[0] = first.numbers[0] + first.numbers[2]
    return total


@kernel
def use_arena(arena: Arena, count):
    link = new(arena, Link, count)
    for at in range(count):
        link.extra[at] = at
    link.value = 7
    link.next = null(Link)
    pair = new_structs(arena, Link, 2)
    pair[1] = link
    pointers = new_array(arena, Link, 1)
    pointers[0] = pair[1]
    floats = new_array(arena, f32, 1)
    floats[0] = 9 if pointers[0] == pair[1] and not pointers[0].next else 0
    total = pointers[0].value + floats[0]
    for at in range(count):
        total += link.extra[at]
    return total


@kernel
def unsigned(a, b):
    return multiply_high(a, b), shift_right(a, 5)
