"""Memory for kernels: a block that is handed out from the front and given back all at once."""

from typing import TYPE_CHECKING, Any, TypeVar

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from semdecode.kernels.jit import inline
from semdecode.kernels.layout import ArrayPointer
from semdecode.kernels.pages import huge_pages
from semdecode.kernels.structs import Ptr, Struct, i64, u8

T = TypeVar("T")
S = TypeVar("S", bound=Struct)

_SPARE = 256  # vector loads may run this far past an array


class ArenaFullError(MemoryError):
    """Raised inside a kernel. Its caller can try again with a larger arena."""


class Arena(Struct):
    memory: Ptr[u8]
    size: i64
    used: i64  # beyond the size after ArenaFullError


def make_arena(size: int) -> Arena:
    """Pages cost nothing until they are used."""
    return Arena(memory=huge_pages(size + _SPARE), size=size)


def _allocator(arena: Any, fixed_size: int, step: int) -> Any:
    """Build the code that takes fixed_size + count * step bytes, rounded up to a multiple of 8."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def field(name: str, kind: Any) -> Any:
            offset = cgutils.intp_t(arena.layout.fields[name].offset)
            return builder.bitcast(builder.gep(values[0], [offset]), kind.as_pointer())

        word = cgutils.intp_t
        size = builder.and_(builder.add(builder.mul(values[2], word(step)), word(fixed_size + 7)), word(-8))
        start = builder.load(field("used", word))
        stop = builder.add(start, size)
        builder.store(stop, field("used", word))
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", stop, builder.load(field("size", word)))):
            context.call_conv.return_user_exc(builder, ArenaFullError, ())
        return builder.gep(builder.load(field("memory", cgutils.voidptr_t)), [start])

    return emit


if TYPE_CHECKING:

    def new(arena: Arena, kind: type[S], tail: int) -> S:
        """One struct with room for `tail` items in its Tail field. Like all arena memory, it is not zeroed."""

    def new_structs(arena: Arena, kind: type[S], count: int) -> S:
        """The first of `count` adjacent structs."""

    def new_array(arena: Arena, kind: type[T], count: int) -> Ptr[T]:
        """An array of numbers, or of pointers to structs."""

    def null(kind: type[S]) -> S:
        """The null pointer."""

    def view(pointer: object, kind: type[S]) -> S:
        """The same address as another type of struct."""

else:

    @intrinsic
    def new(context, arena, kind, tail):
        struct = kind.instance_type
        return struct(arena, kind, types.int64), _allocator(arena, struct.layout.size, struct.layout.tail_step)

    @intrinsic
    def new_structs(context, arena, kind, count):
        struct = kind.instance_type
        return struct(arena, kind, types.int64), _allocator(arena, 0, struct.step)

    @intrinsic
    def new_array(context, arena, kind, count):
        array = ArrayPointer(kind.instance_type)
        return array(arena, kind, types.int64), _allocator(arena, 0, array.step)

    @intrinsic
    def null(context, kind):
        return kind.instance_type(kind), lambda *_: cgutils.voidptr_t(None)

    @intrinsic
    def view(context, pointer, kind):
        return kind.instance_type(pointer, kind), lambda context, builder, signature, values: values[0]


@inline
def copy_structs(first: S, count: int, to: S) -> S:
    """Copy adjacent structs into a larger block, and return that block."""
    for at in range(count):
        to[at] = first[at]
    return to
