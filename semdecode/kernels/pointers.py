"""What pointers do in kernels. To LLVM each is an address of bytes, whatever it points at."""

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, models, register_model, type_callable, typeof_impl, unbox

from semdecode.kernels.layout import ArrayPointer, PointerType, StructPointer


def register_struct_classes(metaclass: type) -> None:
    """Let kernels name a struct class, as in `new(arena, Node, 0)`."""
    typeof_impl.register(metaclass)(lambda struct, context: types.TypeRef(struct._numba_type_))


@register_model(ArrayPointer)
@register_model(StructPointer)
class _PointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, pointer: PointerType) -> None:
        super().__init__(manager, pointer, cgutils.voidptr_t)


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
