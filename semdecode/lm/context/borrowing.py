"""Arrays without reference counts.

Numba counts references, atomically, whenever an array is sliced or passed on inside a loop that it cannot simplify.
That can cost more than the loop's work.
"""

from typing import Any, Protocol, TypeVar

from numba import types
from numba.extending import intrinsic

T = TypeVar("T")


def _uncounted(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        array.meminfo = array.meminfo.type(None)
        return array._getvalue()
    items = [_uncounted(context, builder, item, builder.extract_value(value, at)) for at, item in enumerate(kind)]
    return context.make_tuple(builder, kind, items)


def _type_borrow(_: Any, kind: Any) -> Any:
    return kind(kind), lambda context, builder, _, values: _uncounted(context, builder, kind, values[0])


class _Borrow(Protocol):
    def __call__(self, arrays: T, /) -> T: ...


borrow: _Borrow = intrinsic(_type_borrow)
"""A kernel's argument, which is an array or nested tuples of them, for use until the kernel returns."""
