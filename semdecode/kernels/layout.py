"""The Numba types of pointers, and where the fields of a struct lie in memory."""

import functools
import sys
from typing import Any, NamedTuple

from numba import types


class ArrayField(NamedTuple):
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
    def layout(self) -> "Layout":
        return layout_of(getattr(sys.modules[self.module], self.struct))

    @property
    def step(self) -> int:
        return self.layout.size


class Field(NamedTuple):
    offset: int
    type: Any
    inside: bool


class Layout(NamedTuple):
    fields: dict[str, Field]
    size: int
    tail_step: int


def _size(stored: Any) -> int:
    return 8 if isinstance(stored, PointerType) else int(stored.bitwidth) // 8


def _numba_type(annotation: Any, module: str) -> Any:
    if isinstance(annotation, ArrayField):
        return ArrayPointer(_numba_type(annotation.item, module))
    if isinstance(annotation, str):
        return StructPointer(module, annotation)
    return getattr(annotation, "_numba_type_", annotation)


@functools.cache
def layout_of(struct: type) -> Layout:
    fields, end, tail_step = {}, 0, 0
    for name, annotation in struct.__annotations__.items():
        stored = _numba_type(annotation, struct.__module__)
        inside = isinstance(annotation, ArrayField) and annotation.inside
        size = tail_step = stored.step if inside else _size(stored)
        offset = -(-end // size) * size
        fields[name] = Field(offset, stored, inside)
        end = offset if inside else offset + size
    return Layout(fields, -(-end // 8) * 8, tail_step)
