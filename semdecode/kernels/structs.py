"""C-like structs and pointers for kernels.

Numba counts references to every array that a function touches, which costs a search most of its speed. A `Struct`
subclass instead declares a memory layout by its annotations:

    class Node(Struct):
        score: f32
        parent: "Node"          # a pointer
        words: Ptr[i32]         # a pointer to an array
        scores: Tail[f32]       # an array that follows the struct in memory

In a kernel a `Node` is a bare pointer: `node.score` reads and writes memory, `node[i]` is the i-th of adjacent structs,
and a null pointer is false. Integers are read as int64 and floats as float64. Nothing checks bounds, so parsers of
outside files use NumPy arrays instead.

In Python, `Node(score=1.0, words=array)` allocates one to pass to kernels, and keeps alive what it points to.
"""

import ctypes
import functools
from typing import TYPE_CHECKING, Any, Generic, Self, TypeAlias, TypeVar

import numpy as np
from numba import types

from semdecode.kernels.layout import ArrayField, ArrayPointer, PointerType, StructPointer, layout_of
from semdecode.kernels.pointers import register_struct_classes

T = TypeVar("T")

if TYPE_CHECKING:
    u8: TypeAlias = int
    i32: TypeAlias = int
    i64: TypeAlias = int
    f32: TypeAlias = float
    f64: TypeAlias = float

    class Ptr(Generic[T]):
        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...
        def __add__(self, count: int) -> "Ptr[T]": ...
        def __bool__(self) -> bool: ...

    Tail = Ptr
else:
    u8, i32, i64, f32, f64 = types.uint8, types.int32, types.int64, types.float32, types.float64

    class Ptr:
        def __class_getitem__(cls, item):
            return ArrayField(item, inside=False)

    class Tail:
        def __class_getitem__(cls, item):
            return ArrayField(item, inside=True)


class _StructClass(type):
    _numba_type_: StructPointer

    def __init__(cls, *definition: Any) -> None:
        super().__init__(*definition)
        cls._numba_type_ = StructPointer(cls.__module__, cls.__name__)


register_struct_classes(_StructClass)


@functools.cache
def _mirror(struct: type) -> type[ctypes.Structure]:
    def ctype(stored: Any) -> Any:
        return ctypes.c_int64 if isinstance(stored, PointerType) else np.ctypeslib.as_ctypes_type(np.dtype(stored.name))

    fields = [(name, ctype(field.type)) for name, field in layout_of(struct).fields.items() if not field.inside]
    return type(struct.__name__, (ctypes.Structure,), {"_fields_": fields})


class Struct(metaclass=_StructClass):
    """From Python, a pointer field takes a struct, a contiguous array, bytes or a list of structs."""

    address: int

    def __init__(self, **values: Any) -> None:
        memory = _mirror(type(self))()
        vars(self).update(_memory=memory, _targets={}, address=ctypes.addressof(memory))
        self.update(**values)

    def update(self, **values: Any) -> None:
        fields = layout_of(type(self)).fields
        for name, value in values.items():
            if isinstance(fields[name].type, PointerType):
                value, vars(self)["_targets"][name] = _address(value, fields[name].type)
            setattr(vars(self)["_memory"], name, value)

    if TYPE_CHECKING:

        def __getitem__(self, index: int) -> Self: ...
        def __setitem__(self, index: int, value: Self) -> None: ...
        def __bool__(self) -> bool: ...
    else:

        def __getattr__(self, name):
            return getattr(self._memory, name)

        def __setattr__(self, name, value):
            self.update(**{name: value})


def _address(target: Any, pointer: Any) -> tuple[int, object]:
    """The address of a Python object's data, and what must stay alive for it to hold."""
    if target is None:
        return 0, None
    if isinstance(target, Struct):
        return target.address, target
    if isinstance(target, list):
        addresses = np.array([item.address for item in target], np.int64)
        return addresses.ctypes.data, (addresses, target)
    array = np.frombuffer(target, np.uint8) if isinstance(target, bytes) else target
    if not array.flags.c_contiguous or (isinstance(pointer, ArrayPointer) and array.dtype != pointer.item.name):
        raise TypeError(f"{pointer} cannot point at this array of {array.dtype}")
    return array.ctypes.data, array
