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
import operator
import sys
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, models, register_model, type_callable, typeof_impl, unbox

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
            return _Array(item, inside=False)

    class Tail:
        def __class_getitem__(cls, item):
            return _Array(item, inside=True)


class _Array(NamedTuple):
    item: Any
    inside: bool


class PointerType(types.Type):  # type: ignore[misc]
    """The Numba type of every pointer."""


class ArrayPointer(PointerType):
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"Ptr[{item}]")

    @property
    def step(self) -> int:
        return _size(self.item)


class StructPointer(PointerType):
    def __init__(self, module: str, struct: str) -> None:
        self.module, self.struct = module, struct
        super().__init__(f"{module}.{struct}")

    @property
    def layout(self) -> "_Layout":
        return _layout(getattr(sys.modules[self.module], self.struct))

    @property
    def step(self) -> int:
        return self.layout.size


class _Field(NamedTuple):
    offset: int
    type: Any
    inside: bool


class _Layout(NamedTuple):
    fields: dict[str, _Field]
    size: int
    tail_step: int


def _size(stored: Any) -> int:
    return 8 if isinstance(stored, PointerType) else int(stored.bitwidth) // 8


def _numba_type(annotation: Any, module: str) -> Any:
    if isinstance(annotation, _Array):
        return ArrayPointer(_numba_type(annotation.item, module))
    if isinstance(annotation, str):
        return StructPointer(module, annotation)
    return annotation._numba_type_ if isinstance(annotation, _StructClass) else annotation


@functools.cache
def _layout(struct: type) -> _Layout:
    fields, end, tail_step = {}, 0, 0
    for name, annotation in struct.__annotations__.items():
        stored = _numba_type(annotation, struct.__module__)
        inside = isinstance(annotation, _Array) and annotation.inside
        size = tail_step = stored.step if inside else _size(stored)
        offset = -(-end // size) * size
        fields[name] = _Field(offset, stored, inside)
        end = offset if inside else offset + size
    return _Layout(fields, -(-end // 8) * 8, tail_step)


class _StructClass(type):
    _numba_type_: StructPointer

    def __init__(cls, *definition: Any) -> None:
        super().__init__(*definition)
        cls._numba_type_ = StructPointer(cls.__module__, cls.__name__)


@functools.cache
def _mirror(struct: type) -> type[ctypes.Structure]:
    def ctype(stored: Any) -> Any:
        return ctypes.c_int64 if isinstance(stored, PointerType) else np.ctypeslib.as_ctypes_type(np.dtype(stored.name))

    fields = [(name, ctype(field.type)) for name, field in _layout(struct).fields.items() if not field.inside]
    return type(struct.__name__, (ctypes.Structure,), {"_fields_": fields})


class Struct(metaclass=_StructClass):
    """From Python, a pointer field takes a struct, a contiguous array, bytes or a list of structs."""

    address: int

    def __init__(self, **values: Any) -> None:
        memory = _mirror(type(self))()
        vars(self).update(_memory=memory, _targets={}, address=ctypes.addressof(memory))
        self.update(**values)

    def update(self, **values: Any) -> None:
        fields = _layout(type(self)).fields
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


# Numba's side: a pointer is an address of bytes, whatever it points at.


@register_model(ArrayPointer)
@register_model(StructPointer)
class _PointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, pointer: PointerType) -> None:
        super().__init__(manager, pointer, cgutils.voidptr_t)


typeof_impl.register(_StructClass)(lambda struct, context: types.TypeRef(struct._numba_type_))


def _unbox(pointer: StructPointer, struct: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(struct, "address")
    value = c.pyapi.long_as_voidptr(address)
    c.pyapi.decref(address)
    return NativeValue(value)


unbox(StructPointer)(_unbox)


def _widened(stored: Any) -> Any:
    if isinstance(stored, PointerType):
        return stored
    return types.int64 if isinstance(stored, types.Integer) else types.float64


def _advance(builder: Any, pointer: Any, index: Any, step: int) -> Any:
    return builder.gep(pointer, [builder.mul(index, index.type(step))])


def _load(context: Any, builder: Any, pointer: Any, stored: Any) -> Any:
    value = builder.load(builder.bitcast(pointer, context.get_value_type(stored).as_pointer()), align=1)
    return context.cast(builder, value, stored, _widened(stored))


def _store(context: Any, builder: Any, pointer: Any, stored: Any, value: Any, given: Any) -> None:
    value = context.cast(builder, value, given, stored)
    builder.store(value, builder.bitcast(pointer, value.type.as_pointer()), align=1)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = StructPointer

    def generic_resolve(self, pointer: StructPointer, name: str) -> Any:
        field = pointer.layout.fields.get(name)
        return field and _widened(field.type)


def _get_field(context: Any, builder: Any, pointer: StructPointer, struct: Any, name: str) -> Any:
    field = pointer.layout.fields[name]
    address = _advance(builder, struct, cgutils.intp_t(field.offset), 1)
    return address if field.inside else _load(context, builder, address, field.type)


def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    field = signature.args[0].layout.fields[name]
    address = _advance(builder, values[0], cgutils.intp_t(field.offset), 1)
    _store(context, builder, address, field.type, values[1], signature.args[1])


lower_getattr_generic(StructPointer)(_get_field)
lower_setattr_generic(StructPointer)(_set_field)


def _operator(operation: Any, result: Any, emit: Any, *operands: Any) -> None:
    """Define an operation on pointers. `result(*types)` gives its type; `emit` takes Numba's lowering arguments."""

    def typer(*given: Any) -> Any:
        return result(*given) if all(map(isinstance, given, operands)) else None

    arities = (lambda a: typer(a), lambda a, b: typer(a, b), lambda a, b, c: typer(a, b, c))
    type_callable(operation)(lambda context: arities[len(operands) - 1])
    lower_builtin(operation, *(types.Any if kind is types.Type else kind for kind in operands))(emit)


def _item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    index = context.cast(builder, values[1], signature.args[1], types.int64)
    return _advance(builder, values[0], index, signature.args[0].step)


def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _load(context, builder, _item(context, builder, signature, values), signature.args[0].item)


def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address = _item(context, builder, signature, values)
    _store(context, builder, address, signature.args[0].item, values[2], signature.args[2])
    return context.get_dummy_value()


def _copy_struct(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    size = cgutils.intp_t(signature.args[0].step)
    cgutils.raw_memmove(builder, _item(context, builder, signature, values), values[2], size, 1)
    return context.get_dummy_value()


def _is_set(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return cgutils.is_not_null(builder, values[0])


def _is_null(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return cgutils.is_null(builder, values[0])


def _is_same(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.icmp_unsigned("==", *values)


_operator(operator.getitem, lambda array, _: _widened(array.item), _get_item, ArrayPointer, types.Integer)
_operator(operator.getitem, lambda struct, _: struct, _item, StructPointer, types.Integer)
_operator(operator.add, lambda array, _: array, _item, ArrayPointer, types.Integer)
_operator(operator.setitem, lambda *_: types.none, _set_item, ArrayPointer, types.Integer, types.Type)
_operator(operator.setitem, lambda *_: types.none, _copy_struct, StructPointer, types.Integer, StructPointer)
_operator(bool, lambda _: types.boolean, _is_set, PointerType)
_operator(operator.not_, lambda _: types.boolean, _is_null, PointerType)
_operator(operator.eq, lambda *_: types.boolean, _is_same, PointerType, PointerType)
