"""Graphs built in code."""

from __future__ import annotations

from typing import NoReturn
from xml.etree import ElementTree

from ._native import FileName, Pointer, call, create, ffi, lib, read_text, to_c
from .values import Value, spell


class Node:
    """An element of a graph.

    Attributes are given as keywords, with `from_` for `from`. Their values are text, numbers, lists
    or rows; a transform that turns is text, as in "1 0 0, 0 0 90 deg".
    """

    def __init__(self, graph: Pointer, node: Pointer) -> None:
        self._handle, self._node = graph, node

    def __reduce__(self) -> NoReturn:
        raise TypeError("an element cannot be pickled, or copied without its Graph")

    def add(self, tag: str, name: str | None = None, **attributes: Value) -> Node:
        """Appends <tag name="name" .../>, and returns it."""
        made = ffi.new("dg_node **")
        call(lib.dg_graph_add, self._handle, self._node, to_c(tag), to_c(name), made)
        node = Node(self._handle, made[0])
        node.set(**attributes)
        return node

    def set(self, **attributes: Value) -> None:
        """Gives it attributes. None takes one away."""
        for name, value in attributes.items():
            text = to_c(None if value is None else spell(value))
            call(lib.dg_graph_set, self._handle, self._node, to_c(name.removesuffix("_")), text)

    def _fill(self, element: ElementTree.Element) -> None:
        for name, text in element.items():
            call(lib.dg_graph_set, self._handle, self._node, to_c(name), to_c(text))
        for child in element:
            self.add(child.tag)._fill(child)


class Graph(Node):
    """The tree of elements that a graph's file would hold. A Model checks what they mean."""

    def __init__(self, name: str, **attributes: Value) -> None:
        super().__init__(create("graph", lib.dg_graph_create, to_c(name)), ffi.NULL)
        self.set(**attributes)

    def __copy__(self) -> Graph:
        root = ElementTree.fromstring(self.xml())
        twin = Graph(root.get("name", "graph"))
        twin._fill(root)
        return twin

    def __deepcopy__(self, memo: object) -> Graph:
        return self.__copy__()

    def connect(
        self, source: str, *targets: str, container: str = "connections", **attributes: Value
    ) -> Node:
        """Appends a <connect> to the <connections> of that name, and returns it."""
        made = ffi.new("dg_node **")
        ends = to_c(source), to_c(" ".join(targets))
        call(lib.dg_graph_connect, self._handle, to_c(container), *ends, made)
        node = Node(self._handle, made[0])
        node.set(**attributes)
        return node

    def xml(self) -> str:
        """Returns what its file would hold."""
        return read_text(call, lib.dg_graph_get_xml, self._handle)

    def save(self, file: FileName) -> None:
        """Writes that file."""
        call(lib.dg_graph_save, self._handle, to_c(file))
