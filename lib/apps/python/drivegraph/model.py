"""A compiled graph."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from ._native import (
    FileName,
    Immutable,
    Pointer,
    call,
    create,
    each,
    ffi,
    lib,
    to_c,
    to_str,
    warnings_of,
)
from .context import Context, handle_of
from .errors import BadInputError, Cause, UnknownFieldError
from .field import Field, Group, Preset, group_of, preset_of
from .graph import Graph


class Model(Immutable):
    """A graph, read and checked once, for any number of vehicles.

    Args:
        graph: A file, the name of a shipped vehicle such as "awd_8x8", or a Graph.
    """

    def __init__(self, graph: FileName | Graph, *, context: Context | None = None) -> None:
        owner = handle_of(context)
        if isinstance(graph, Graph):
            source = (lib.dg_graph_compile, graph._handle, owner, ffi.NULL)
            self._adopt(create("model", *source, needs=owner), context)
        else:
            self._adopt(
                create("model", lib.dg_model_load, owner, to_c(graph), needs=owner), context
            )

    def _adopt(self, handle: Pointer, context: Context | None) -> Model:
        info = lib.dg_model_describe(handle)
        self._handle, self._context = handle, context
        self._matches: dict[str, tuple[Field, ...]] = {}
        self.name = to_str(info.name)
        self.label = to_str(info.label)
        self.doc = to_str(info.doc)
        self.sealed: bool = info.sealed
        return self

    def __repr__(self) -> str:
        return f"<Model {self.name}>"

    @cached_property
    def interfaces(self) -> Mapping[str, Group]:
        """What the graph's author offers to integrators, by path."""
        groups = (group_of(g, self._handle) for g in each(lib.dg_model_interface, self._handle))
        return {group.path: group for group in groups}

    @cached_property
    def components(self) -> Mapping[str, Group]:
        """Its components, by path."""
        groups = (group_of(g, self._handle) for g in each(lib.dg_model_component, self._handle))
        return {group.path: group for group in groups}

    @cached_property
    def presets(self) -> Mapping[str, Preset]:
        """The sets of values that a vehicle may be given, by name."""
        presets = (preset_of(p, self._handle) for p in each(lib.dg_model_preset, self._handle))
        return {preset.name: preset for preset in presets}

    def lint(self) -> tuple[Cause, ...]:
        """Returns what is valid, but likely to be a mistake."""
        return warnings_of(lib.dg_model_lint, self._handle)

    def match(self, pattern: str | Field) -> tuple[Field, ...]:
        """Returns the fields that a path or a pattern names, sorted by path."""
        if isinstance(pattern, Field):
            return (pattern,)
        if pattern not in self._matches:
            self._matches[pattern] = self._resolve(pattern)
        return self._matches[pattern]

    def field(self, path: str) -> Field:
        """Returns the field at a path."""
        if "*" in path:
            raise BadInputError(f"'{path}' is a pattern; expected the path of one field")
        return self.match(path)[0]

    def _resolve(self, pattern: str) -> tuple[Field, ...]:
        if not isinstance(pattern, str):
            raise TypeError(f"expected a path or a Field, not {type(pattern).__name__}")
        count = ffi.new("size_t *")
        try:
            call(lib.dg_model_match, self._handle, to_c(pattern), ffi.NULL, 0, count)
        except BadInputError as error:
            raise UnknownFieldError(error.causes) from None
        found = ffi.new("dg_field *[]", count[0])
        call(lib.dg_model_match, self._handle, to_c(pattern), found, len(found), count)
        return tuple(Field(handle, self._handle) for handle in found)
