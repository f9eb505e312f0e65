"""What a world has besides vehicles."""

from __future__ import annotations

from typing import NamedTuple, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._native import Array, Pointer, array_of, call, ffi, lib, to_str, vector
from .errors import MisuseError
from .vehicle import Vehicle


def motion_of(**members: ArrayLike | None) -> dict[str, list[float]]:
    """Returns the members of a dg_motion that are given. A rotation may be three angles."""
    motion = {}
    for name, numbers in members.items():
        if numbers is None:
            continue
        if name == "rotation" and len(array := np.atleast_1d(numbers)) == 4:
            motion[name] = array.astype(float).tolist()
        elif name == "rotation":
            quaternion = ffi.new("double[4]")
            lib.dg_rotation_from_angles(vector(numbers), quaternion)
            motion[name] = list(quaternion)
        else:
            motion[name] = vector(numbers)
    return motion


class Thing:
    """Is made by a world, which it keeps alive."""

    def __init__(self, handle: Pointer, world: Pointer) -> None:
        self._handle, self._world = handle, world
        self.id = to_str(getattr(handle, "def").name.id)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"{self.id} belongs to its world, and cannot be copied")

    @property
    def _live(self) -> Pointer:
        if self._handle is None:
            raise MisuseError(f"{self.id} has been removed from its world")
        return self._handle


class Object(Thing):
    """Is fixed, or moves as it is told. No force moves it. All is in the world's frame."""

    @property
    def position(self) -> Array:
        """Of its middle, or of a hull's origin."""
        return array_of(self._live.motion.position)

    @property
    def rotation(self) -> Array:
        """A quaternion, x y z w."""
        return array_of(self._live.motion.rotation)

    @property
    def velocity(self) -> Array:
        """By which each step moves it on."""
        return array_of(self._live.motion.velocity)

    @property
    def spin(self) -> Array:
        """Likewise, in rad/s."""
        return array_of(self._live.motion.spin)

    @property
    def contact_force(self) -> float:
        """The sum of its contacts' loads."""
        return float(self._live.contact_force)

    def move(
        self,
        *,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        spin: ArrayLike | None = None,
    ) -> None:
        """Changes what is given. A jump in position pushes nothing aside."""
        motion = ffi.new("dg_motion *", self._live.motion)
        given = motion_of(position=position, rotation=rotation, velocity=velocity, spin=spin)
        for name, numbers in given.items():
            setattr(motion, name, numbers)
        call(lib.dg_world_move_object, self._world, self._handle, motion)


class Rope(Thing):
    """Pulls and never pushes. It is measured when its world starts, and after each step."""

    @property
    def ends(self) -> Array:
        """Where they are in the world, a row each."""
        return np.array([list(getattr(self._live, "from")), list(self._live.to)])

    @property
    def distance(self) -> float:
        """Between those."""
        return float(self._live.distance)

    @property
    def length(self) -> float:
        """Unstretched, and off the drum."""
        return float(self._live.length)

    @property
    def tension(self) -> float:
        """The mean over the latest step."""
        return float(self._live.tension)

    @property
    def broken(self) -> bool:
        """By its tension, or since what it was tied to has left the world."""
        return bool(self._live.broken)


Party: TypeAlias = Vehicle | Object


class End(NamedTuple):
    """Where a rope is tied.

    Attributes:
        on: None is the world itself.
        at: In the frame of that body or object. A winch has its own `position`.
        component: Of a vehicle: the path of a body or a winch, and by default the chassis.
    """

    on: Party | None = None
    at: ArrayLike = (0, 0, 0)
    component: str | None = None


class Contact(NamedTuple):
    """Two things that pressed on each other in the latest step, with means over it.

    Attributes:
        parties: The first is a vehicle.
        components: The paths of their bodies, shapes or wheels; None for an object.
        point: The centre of pressure.
        normal, force: Towards the first, and on it. Friction is included.
        load: Along the normal.
    """

    parties: tuple[Party, ...]
    components: tuple[str | None, ...]
    point: Array
    normal: Array
    force: Array
    load: float
