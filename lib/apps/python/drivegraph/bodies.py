"""A vehicle's rigid bodies, their shapes, and the ruts that it runs in. Each is a copy."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from ._native import Array, Pointer, array_of, ffi, lib, sized, to_str

Kind: TypeAlias = Literal["box", "sphere", "cylinder", "hull"]


class Body(NamedTuple):
    """A rigid body, with all that is fixed to it but without its wheels.

    Attributes:
        pose: Of its frame in the world: a position, then a quaternion x y z w.
        center, inertia: In that frame; the second is 3 x 3, about the first.
        velocity, angular_velocity: Of its centre, in the world's axes.
    """

    path: str
    pose: Array
    mass: float
    center: Array
    inertia: Array
    velocity: Array
    angular_velocity: Array


class Shape(NamedTuple):
    """What a body touches with, in that body's frame.

    Attributes:
        path, body: Of the shape, or of the body whose `size` it is; and of that body.
        axes: Its own x, y and z, a row each. A cylinder's axis is the last.
        extent: From the centre along each of those.
        is_stand_in: It is the box that a body without a `size` has for rolling over onto.
        vertices, triangles: Of a hull, or else empty. Triangles are anticlockwise from outside.
    """

    path: str
    body: str
    kind: Kind
    center: Array
    axes: Array
    extent: Array
    friction: float
    is_stand_in: bool
    vertices: Array
    triangles: NDArray[np.intp]


class Ruts(NamedTuple):
    """Straight pieces of rut, a row each. A piece never changes, and numbers never fall.

    Attributes:
        starts, ends: Of their centre lines, on the surface as it was before any rut.
        depths: Below that. Where pieces overlap, the deepest counts.
    """

    numbers: NDArray[np.int64]
    starts: Array
    ends: Array
    widths: Array
    depths: Array


def path_of(component: Pointer) -> str:
    """Returns a dg_group's."""
    return to_str(lib.dg_group_describe(component).path)


def _fill(function: Callable[..., bool], vehicle: Pointer, struct: str) -> Iterator[Pointer]:
    """Enumerates, by a function that fills a struct and returns false past the last."""
    info = sized(struct)
    return (
        info for _ in itertools.takewhile(lambda i: function(vehicle, i, info), itertools.count())
    )


def bodies_of(vehicle: Pointer) -> dict[str, Body]:
    """Returns them in the library's order."""
    found = (
        Body(
            path_of(b.component),
            array_of(b.pose),
            b.mass,
            array_of(b.center),
            array_of(b.inertia).reshape(3, 3),
            array_of(b.velocity),
            array_of(b.angular_velocity),
        )
        for b in _fill(lib.dg_vehicle_get_body, vehicle, "dg_body_info")
    )
    return {body.path: body for body in found}


def _shape_of(info: Pointer, body: str) -> Shape:
    center, axes = array_of(info.center), array_of(info.axes).reshape(3, 3)
    vertices = np.array([list(info.vertices[i]) for i in range(info.vertex_count)])
    triangles = np.array([list(info.triangles[i]) for i in range(info.triangle_count)], np.intp)
    return Shape(
        path_of(info.component),
        body,
        get_args(Kind)[info.kind],
        center,
        axes,
        array_of(info.extent),
        info.friction,
        info.is_stand_in,
        center + info.scale * vertices.reshape(-1, 3) @ axes,
        triangles.reshape(-1, 3),
    )


def shapes_of(vehicle: Pointer) -> dict[str, Shape]:
    """Returns them by path."""
    bodies = list(bodies_of(vehicle))
    infos = _fill(lib.dg_vehicle_get_shape, vehicle, "dg_shape_info")
    return {shape.path: shape for shape in (_shape_of(s, bodies[s.body]) for s in infos)}


def ruts_of(vehicle: Pointer, since: int) -> Ruts:
    """Returns those that are kept, from a number on."""
    kept, rut = ffi.new("dg_rut_range *"), sized("dg_rut")
    lib.dg_vehicle_get_ruts(vehicle, kept)
    numbers = range(max(since, kept.first), kept.end)
    rows = np.empty((len(numbers), 8))
    for row, number in zip(rows, numbers, strict=True):
        lib.dg_vehicle_get_rut(vehicle, number, rut)
        row[:] = *getattr(rut, "from"), *rut.to, rut.width, rut.depth
    return Ruts(np.array(numbers, np.int64), rows[:, :3], rows[:, 3:6], rows[:, 6], rows[:, 7])
