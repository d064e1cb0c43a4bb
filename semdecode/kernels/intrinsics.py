"""Machine instructions that Numba does not offer. Hashes are int64 throughout, so these treat that type as bits."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])


def lowered(emit: Callable[..., Any], result: Any, *parameters: Any) -> Callable[[F], F]:
    """Replace a declaration by the code that `emit(builder, *arguments)` builds. A parameter of None takes any type."""

    def define(declaration: F) -> F:
        def typer(*given: Any) -> Any:
            signature = result(*(wanted or found for wanted, found in zip(parameters, given, strict=True)))
            return signature, lambda context, builder, _, values: emit(builder, *values) or context.get_dummy_value()

        arities = (lambda context, a: typer(a), lambda context, a, b: typer(a, b))
        return cast(F, intrinsic(arities[len(parameters) - 1]))

    return define


def _emit_multiply_high(builder: Any, a: Any, b: Any) -> Any:
    wide = ir.IntType(128)
    return builder.trunc(builder.lshr(builder.mul(builder.zext(a, wide), builder.zext(b, wide)), wide(64)), a.type)


def _emit_prefetch(builder: Any, pointer: Any) -> None:
    if isinstance(pointer.type, ir.IntType):
        pointer = builder.inttoptr(pointer, cgutils.voidptr_t)
    signature = ir.FunctionType(ir.VoidType(), [pointer.type, *[cgutils.int32_t] * 3])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(function, [pointer, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep in all caches, data


@lowered(lambda builder, bits, count: builder.lshr(bits, count), types.int64, types.int64, types.int64)
def shift_right(bits: int, count: int) -> int:
    """Shift zeros in from the left."""
    raise NotImplementedError


@lowered(lambda builder, a, b: builder.add(a, b), types.int64, types.int64, types.int64)
def wrapping_add(a: int, b: int) -> int:
    """Add modulo 2**64. Numba's `*` wraps too, but its `+` assumes that nothing overflows."""
    raise NotImplementedError


@lowered(_emit_multiply_high, types.int64, types.int64, types.int64)
def multiply_high(a: int, b: int) -> int:
    """The upper half of the unsigned product. With a hash and n, that is a slot from 0 to n - 1."""
    raise NotImplementedError


@lowered(_emit_prefetch, types.void, None)
def prefetch(pointer: object) -> None:
    """Start loading the cache line at a struct, a `Ptr` or an integer. Any address is safe."""
    raise NotImplementedError
