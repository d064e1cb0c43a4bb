"""Comparing many scores at once. A loop over the set bits then visits only those that passed."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from semdecode.kernels.intrinsics import lowered
from semdecode.kernels.jit import inline
from semdecode.kernels.structs import Ptr, f32

LANES = 32
"""How many scores are read, wanted or not. They must lie in an arena, which has room to spare at its end."""


def _emit_compare(builder: Any, scores: Any, bound: Any) -> Any:
    vector, lanes = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(cgutils.int32_t, LANES)
    loaded = builder.load(builder.bitcast(scores, vector.as_pointer()), align=4)
    first = builder.insert_element(vector(ir.Undefined), bound, cgutils.int32_t(0))
    passed = builder.fcmp_ordered(">=", loaded, builder.shuffle_vector(first, first, lanes(None)))
    return builder.zext(builder.bitcast(passed, ir.IntType(LANES)), cgutils.intp_t)


@lowered(_emit_compare, types.int64, None, types.float32)
def _compare(scores: Ptr[f32], bound: float) -> int:
    raise NotImplementedError


@lowered(lambda builder, bits: builder.cttz(bits, cgutils.true_bit), types.int64, types.int64)
def lowest_bit(bits: int) -> int:
    """The index of the lowest set bit, of which there must be one."""
    raise NotImplementedError


@inline
def at_least(scores: Ptr[f32], count: int, bound: float) -> int:
    """Bit i is set if scores[i] >= bound, for i below both `count` and LANES."""
    return _compare(scores, bound) & ((1 << min(count, LANES)) - 1)
