"""Vehicles that touch each other, objects and ropes."""

from __future__ import annotations

import os
import weakref
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import NoReturn, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import snapshot
from ._native import (
    Pointer,
    array_of,
    call,
    doubles,
    each,
    ffi,
    lib,
    own,
    sized,
    to_c,
    to_str,
    vector,
)
from .bodies import path_of
from .errors import BadInputError, MisuseError
from .snapshot import Snapshot
from .things import Contact, End, Object, Party, Rope, motion_of
from .vehicle import Vehicle, placement_of

_Thing = TypeVar("_Thing", Object, Rope)


class WorldView:
    """What can be read of any world, a scene's too.

    Attributes:
        vehicles, objects, ropes: By id, in the order in which they were added.
    """

    def __init__(self, handle: Pointer, vehicles: Mapping[str, Vehicle]) -> None:
        self._handle, self._vehicles = handle, dict(vehicles)
        objects = (Object(one, handle) for one in each(lib.dg_world_object, handle))
        ropes = (Rope(one, handle) for one in each(lib.dg_world_rope, handle))
        self._objects = {thing.id: thing for thing in objects}
        self._ropes = {thing.id: thing for thing in ropes}
        self.vehicles = MappingProxyType(self._vehicles)
        self.objects, self.ropes = MappingProxyType(self._objects), MappingProxyType(self._ropes)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a world cannot be copied; build another, and restore what save() returns")

    @property
    def contacts(self) -> list[Contact]:
        """Those of the latest step, the ground's apart."""
        things: dict[Pointer, Party] = {v._handle: v for v in self._vehicles.values()}
        things |= {thing._handle: thing for thing in self._objects.values()}
        return [
            Contact(
                tuple(things[party.vehicle or party.object] for party in c.parties),
                tuple(path_of(party.component) if party.vehicle else None for party in c.parties),
                array_of(c.point),
                array_of(c.normal),
                array_of(c.force),
                c.load,
            )
            for c in each(lib.dg_world_contact, self._handle)
        ]

    @property
    def failed(self) -> list[str]:
        """The ids of the vehicles whose latest step failed."""
        return [to_str(r.id) for r in each(lib.dg_world_resident, self._handle) if r.status]


class World(WorldView):
    """Steps vehicles together, so that they collide, carry and tow each other.

    Things may come and go between any two steps, and share one set of ids. Vehicles keep their own
    grounds, and are read, written, pushed and placed between steps as ever.

    Args:
        vehicles: To add, as they are.
        threads: By default, one for each CPU that it may use. The results do not depend on it. A
            world with more than one cannot be stepped after a fork.
    """

    def __init__(self, vehicles: Iterable[Vehicle] = (), *, threads: int | None = None) -> None:
        made, process = ffi.new("dg_world **"), os.getpid()
        call(lib.dg_world_create, sized("dg_world_def", threads=threads or 0), made)

        def destroy(world: Pointer) -> None:
            if os.getpid() == process:
                lib.dg_world_destroy(world)

        self._needs: set[Pointer] = set()
        super().__init__(own(made[0], destroy, self._needs), {})
        self._process = process
        for vehicle in vehicles:
            self.add_vehicle(vehicle)

    def __repr__(self) -> str:
        return f"<World of {len(self.vehicles)} vehicles>"

    def _name(self, given: str | None, kind: str) -> str:
        taken = self._vehicles.keys() | self._objects.keys() | self._ropes.keys()
        if given in taken:
            raise BadInputError(f"the world already has something with the id {given!r}")
        names = (f"{kind}_{i}" for i in range(len(taken) + 1))
        return given or next(name for name in names if name not in taken)

    def add_vehicle(
        self, vehicle: Vehicle, *, id: str | None = None, **placement: float | None
    ) -> Vehicle:
        """Adds one, and returns it.

        Args:
            placement: As Vehicle.place takes it, for one that has not started. With a `z`, it
                settles on the objects and vehicles below that too.
        """
        if placement and vehicle._has_started():
            raise MisuseError("the vehicle has started; place it by itself, or reset it")
        id = self._name(id, "vehicle")
        text, at = to_c(id), placement_of(**placement)  # type: ignore[arg-type]
        members = {"name": {"id": text}, "vehicle": vehicle._handle, "placement": at}
        call(lib.dg_world_add_vehicle, self._handle, sized("dg_resident_def", **members))
        self._needs.add(vehicle._handle)
        self._vehicles[id] = vehicle
        vehicle._world = weakref.ref(self._handle)
        return vehicle

    def add_object(
        self,
        *,
        id: str | None = None,
        box: ArrayLike | None = None,
        sphere: float | None = None,
        cylinder: tuple[float, float] | None = None,
        hull: ArrayLike | None = None,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        spin: ArrayLike | None = None,
        friction: float = 1,
    ) -> Object:
        """Adds something that no force moves, with one shape.

        Args:
            box, sphere, cylinder, hull: Three full sizes; a radius; a radius and a length along its
                own z; or points, a row each.
            rotation: Roll, pitch and yaw, or a quaternion x y z w.
        """
        if sum(shape is not None for shape in (box, sphere, cylinder, hull)) != 1:
            raise BadInputError("an object takes one of box, sphere, cylinder and hull")
        points = np.ascontiguousarray(np.empty((0, 3)) if hull is None else hull, dtype=float)
        if points.shape[1:] != (3,):
            raise MisuseError(f"expected rows of three numbers; got the shape {points.shape}")
        radius, length = (sphere or 0, 0) if cylinder is None else cylinder
        if cylinder is not None and not length > 0:
            raise BadInputError(f"a cylinder's length is {length}; expected it above 0")
        text = to_c(self._name(id, "object"))
        members = {
            "name": {"id": text},
            "box": [0, 0, 0] if box is None else vector(box),
            "points": doubles(points) if len(points) else ffi.NULL,
            "point_count": len(points),
            "motion": motion_of(position=position, rotation=rotation, velocity=velocity, spin=spin),
        }
        definition = sized(
            "dg_object_def",
            **members,
            radius=radius,
            length=length,
            has_friction=True,
            friction=friction,
        )
        return self._add(Object, lib.dg_world_add_object, definition, self._objects)

    def add_rope(
        self,
        start: End,
        end: End,
        *,
        id: str | None = None,
        length: float | None = None,
        stiffness: float | None = None,
        damping: float = 0,
        strength: float | None = None,
    ) -> Rope:
        """Ties two ends together, of which at least one is on a vehicle.

        Args:
            length: By default, their distance when it starts.
            stiffness, damping: In N/m and N s/m, whatever its length. By default it cannot stretch.
            strength: The tension at which it breaks. By default it never does.
        """
        numbers = {"length": length, "stiffness": stiffness, "strength": strength}
        for name, number in numbers.items():
            if number == 0:
                raise BadInputError(f"a rope's {name} is 0; expected it above 0, or None")
        text = to_c(self._name(id, "rope"))
        ends = {"from": _end_of(start), "to": _end_of(end)}
        given = {name: number or 0 for name, number in numbers.items()}
        definition = sized("dg_rope_def", name={"id": text}, damping=damping, **ends, **given)
        return self._add(Rope, lib.dg_world_add_rope, definition, self._ropes)

    def _add(
        self, kind: type[_Thing], add: Pointer, definition: Pointer, by_id: dict[str, _Thing]
    ) -> _Thing:
        made = ffi.new(f"dg_{kind.__name__.lower()} **")
        call(add, self._handle, definition, made)
        thing = kind(made[0], self._handle)
        by_id[thing.id] = thing
        return thing

    def remove(self, thing: Vehicle | Object | Rope) -> None:
        """Takes it out. The ropes that were tied to it stay, as broken ones."""
        if isinstance(thing, Vehicle) and thing in self._vehicles.values():
            lib.dg_world_remove_vehicle(self._handle, thing._handle)
            del self._vehicles[next(id for id, v in self._vehicles.items() if v is thing)]
            self._needs.remove(thing._handle)
            thing._world = None
        elif isinstance(thing, Object) and self._objects.get(thing.id) is thing:
            lib.dg_world_remove_object(self._handle, thing._handle)
            self._objects.pop(thing.id)._handle = None
        elif isinstance(thing, Rope) and self._ropes.get(thing.id) is thing:
            lib.dg_world_remove_rope(self._handle, thing._handle)
            self._ropes.pop(thing.id)._handle = None
        else:
            raise MisuseError(f"{thing!r} is not in this world")

    def start(self) -> None:
        """Starts what is new. Refuses things that are inside each other, or too short a rope."""
        call(lib.dg_world_start, self._handle)

    def step(self, dt: float) -> None:
        """Starts what is new, and advances everything by `dt`, from 1 us to 0.1 s.

        A vehicle that fails keeps its last good state, as do those near it. The others go on before
        the error is raised; see `failed`.
        """
        if self._process != os.getpid() and lib.dg_world_describe(self._handle).threads > 1:
            raise MisuseError("its threads did not survive the fork; give the world threads=1")
        call(lib.dg_world_step, self._handle, dt)

    def save(self, into: Snapshot | None = None) -> Snapshot:
        """Returns the state of its vehicles, objects, ropes, contacts and ruts."""
        self.start()
        models = [vehicle.model._handle for vehicle in self._vehicles.values()]
        return snapshot.take(lib.dg_world_save, self._handle, models, into)

    def restore(self, state: Snapshot) -> None:
        """Takes that of a world with the same vehicles in order. Other things go by their ids."""
        call(lib.dg_world_restore, self._handle, state._handle)
        for vehicle in self._vehicles.values():
            vehicle._restored()


def _end_of(end: End) -> dict[str, Pointer]:
    """Returns the members of a dg_rope_end, which keep its text alive."""
    if not isinstance(end, End):
        raise TypeError(f"expected an End; got {end!r}")
    members = {"at": vector(end.at), "component": to_c(end.component)}
    if isinstance(end.on, Vehicle):
        members["vehicle"] = end.on._handle
    elif end.on is not None:
        members["object"] = end.on._live
    return members
