"""What a model tells about its fields."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Literal, TypeAlias, get_args

from ._native import Immutable, Pointer, each, lib, to_str

# In the order of dg_role and dg_type.
Role: TypeAlias = Literal["input", "parameter", "constant", "output", "port"]
Type: TypeAlias = Literal[
    "real", "integer", "bool", "enum", "vector", "transform", "list", "table", "string",
    "shaft", "body", "suspension", "map", "fluid",
]  # fmt: skip

_ELEMENT_SHAPES: dict[Type, tuple[int, ...]] = {
    "real": (),
    "integer": (),
    "bool": (),
    "enum": (),
    "vector": (3,),
    "transform": (7,),
}


class Field(Immutable):
    """One field of a model. It serves as a key for every vehicle of that model.

    Attributes:
        unit: "" for none. A table has two, as in "rpm, N*m", and a map three.
        min, max: Infinite where there is no limit.
        optional: It may be unset, which is None.
        wired: A wire writes it, so nothing else may.
        sealed: It is inside a sealed graph, so it can only be read.
        choices: Of an enum.
        shape: Of its value as an array; None for a list, a table, a map, a string or a port.
    """

    def __init__(self, handle: Pointer, model: Pointer) -> None:
        info = lib.dg_field_describe(handle)
        self._handle, self._model = handle, model
        self.path = to_str(info.path)
        self.name = to_str(info.name)
        self.label = to_str(info.label)
        self.doc = to_str(info.doc)
        self.unit = to_str(info.unit)
        self.role: Role = get_args(Role)[info.role]
        self.type: Type = get_args(Type)[info.type]
        self.min: float = info.min
        self.max: float = info.max
        self.min_excluded: bool = info.min_excluded
        self.max_excluded: bool = info.max_excluded
        self.optional: bool = info.optional
        self.wired: bool = info.wired
        self.sealed: bool = info.sealed
        words = each(lambda choices, i: choices[i], info.choices) if info.choices else ()
        self.choices = tuple(map(to_str, words))
        shape = _ELEMENT_SHAPES.get(self.type)
        self.shape = (info.length, *shape) if shape is not None and info.array else shape

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Field) and bool(self._handle == other._handle)

    def __hash__(self) -> int:
        return hash(self._handle)

    def __repr__(self) -> str:
        unit = f" in {self.unit}" if self.unit else ""
        return f"<Field {self.path}: {self.type} {self.role}{unit}>"


@dataclasses.dataclass(frozen=True)
class Group:
    """A component or an interface, with its fields by name."""

    path: str
    type: str
    label: str
    doc: str = dataclasses.field(repr=False)
    fields: Mapping[str, Field] = dataclasses.field(repr=False)


@dataclasses.dataclass(frozen=True)
class Preset:
    """A named set of values, with the fields that it gives them to."""

    name: str
    label: str
    doc: str
    fields: tuple[Field, ...] = dataclasses.field(repr=False)


def preset_of(info: Pointer, model: Pointer) -> Preset:
    """Copies a preset's description."""
    fields = tuple(Field(info.fields[i], model) for i in range(info.field_count))
    return Preset(to_str(info.name), to_str(info.label), to_str(info.doc), fields)


def group_of(handle: Pointer, model: Pointer) -> Group:
    """Copies a group's description."""
    info = lib.dg_group_describe(handle)
    fields = (Field(field, model) for field in each(lib.dg_group_field, handle))
    path, kind, label, doc = map(to_str, (info.path, info.type, info.label, info.doc))
    return Group(path, kind, label, doc, {field.name: field for field in fields})
