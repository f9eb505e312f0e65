"""One vehicle's state."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from numpy.typing import ArrayLike

from . import snapshot, values
from ._native import FileName, Pointer, call, create, ffi, lib, read_text, sized, to_c, vector
from .bodies import Body, Ruts, Shape, bodies_of, ruts_of, shapes_of
from .context import tell_notes
from .errors import BadInputError, MisuseError, UnknownFieldError
from .field import Field
from .graph import Graph
from .ground import Ground
from .log import Log, record
from .model import Model
from .snapshot import Snapshot
from .values import Value

_Read = TypeVar("_Read")


class Statistics(NamedTuple):
    """Counts since the start, and the bytes that the vehicle uses."""

    steps: int
    substeps: int
    factorizations: int
    unconverged: int
    saturations: int
    memory: int


def placement_of(
    *,
    x: float = 0,
    y: float = 0,
    z: float | None = None,
    yaw: float = 0,
    speed: float = 0,
    settle: bool = True,
    roll: float = 0,
    pitch: float = 0,
) -> Pointer:
    """Returns a dg_placement."""
    pose = {"x": x, "y": y, "z": z or 0, "yaw": yaw, "roll": roll, "pitch": pitch}
    return sized("dg_placement", **pose, speed=speed, has_z=z is not None, unsettled=not settle)


class Vehicle:
    """A vehicle, whose fields are read and written as vehicle["chassis.mass"].

    A key is a path, a pattern or a Field. A value is a number or an array in the field's unit, text
    as in a graph file ("1.8 t"), or None for a field that is unset. Writes take effect together at
    the next step. A pattern reads as an array with a row for each match, and takes either that or
    one value for all. Before the start, outputs read as it would start.

    A copy goes its own way from the same state, on the same model and ground.

    Args:
        model: Or what a Model takes. Load a model once to make many vehicles.
        preset: One of the model's, or several with spaces between them.
        ground: By default level, with a friction of 1.
        gravity: In m/s^2.
        seed: For all that is random.
    """

    def __init__(
        self,
        model: Model | Graph | FileName,
        *,
        preset: str | None = None,
        ground: Ground | None = None,
        gravity: float = 9.81,
        seed: int = 0,
    ) -> None:
        model = model if isinstance(model, Model) else Model(model)
        grounds: list[Ground | None] = [None]
        needs = model._handle, grounds
        handle = create("vehicle", lib.dg_vehicle_create, model._handle, needs=needs)
        self._adopt(handle, model, grounds)
        if lib.dg_vehicle_set_gravity(handle, gravity):
            raise BadInputError(f"gravity is {gravity}; expected a finite number")
        lib.dg_vehicle_set_seed(handle, seed)
        self.ground = ground
        if preset is not None:
            self.set_preset(preset)

    def _adopt(
        self,
        handle: Pointer,
        model: Model,
        grounds: list[Ground | None],
        start_scene: Callable[[], None] | None = None,
    ) -> Vehicle:
        """`grounds` is a place for one, which lives as long as the native vehicle."""
        self._handle, self.model, self._grounds = handle, model, grounds
        self._ground: Ground | None = None
        self._reloaded = False
        self._scene_starter = start_scene
        self._world: weakref.ref[Pointer] | None = None
        self._has_outputs = False  # for certain: it has been seen to have started
        return self

    def __repr__(self) -> str:
        return f"<Vehicle {self.model.name} at {self.time:g} s>"

    def __copy__(self) -> Vehicle:
        twin = Vehicle(self.model, ground=self.ground)
        if self._reloaded:
            twin.reload_scripts()
        state = self.save()
        call(lib.dg_vehicle_restore, twin._handle, state._handle)
        if self._reloaded and bytes(twin.save()) != bytes(state):
            raise MisuseError("its scripts have changed again; reload them before it is copied")
        return twin

    def __deepcopy__(self, memo: object) -> Vehicle:
        return self.__copy__()

    def __getitem__(self, key: str | Field) -> Any:
        fields = self.model.match(key)
        if self._has_outputs or not any(f.role == "output" or f.wired for f in fields):
            return self._read(key, fields)
        return self._as_started(lambda: self._read(key, fields))

    def _as_started(self, read: Callable[[], _Read]) -> _Read:
        """Reads it as it is, or else as it would start."""
        self._start_scene()
        unstarted = None if lib.dg_vehicle_statistics(self._handle).steps else self.save()
        if unstarted is None or not self._start_if_need_be():
            self._has_outputs = True
            return read()
        try:
            return read()
        finally:
            self.restore(unstarted)

    def _read(self, key: str | Field, fields: tuple[Field, ...]) -> Any:
        if isinstance(key, str) and "*" in key:
            return values.read_all(self._handle, fields)
        return values.read(self._handle, fields[0])

    def _start_scene(self) -> None:
        """Only its scene or its world knows where it starts."""
        if self._scene_starter:
            self._scene_starter()
        elif self._world and (world := self._world()) and not self._has_started():
            call(lib.dg_world_start, world)

    def _has_started(self) -> bool:
        """Or has no bodies, and so no place."""
        has_body = lib.dg_vehicle_get_body(self._handle, 0, sized("dg_body_info"))
        return has_body or all(c.type != "chassis" for c in self.model.components.values())

    def __setitem__(self, key: str | Field, value: Value) -> None:
        fields = self.model.match(key)
        if isinstance(key, str) and "*" in key:
            values.write_all(self._handle, fields, value)
        else:
            values.write(self._handle, fields[0], value)

    def __contains__(self, path: str) -> bool:
        try:
            return bool(self.model.match(path))
        except UnknownFieldError:
            return False

    @property
    def ground(self) -> Ground | None:
        """What it drives on; None is level ground."""
        return self._ground

    @ground.setter
    def ground(self, ground: Ground | None) -> None:
        lib.dg_vehicle_set_ground(self._handle, ffi.NULL if ground is None else ground._handle)
        self._grounds[0] = self._ground = ground

    @property
    def time(self) -> float:
        """Seconds since the start."""
        time: float = lib.dg_vehicle_statistics(self._handle).time
        return time

    @property
    def statistics(self) -> Statistics:
        """What its steps have cost."""
        counts = lib.dg_vehicle_statistics(self._handle)
        return Statistics(*(getattr(counts, name) for name in Statistics._fields))

    @property
    def bodies(self) -> Mapping[str, Body]:
        """Its rigid bodies as they now are, by path. The chassis is the first."""
        return self._as_started(lambda: bodies_of(self._handle))

    @property
    def shapes(self) -> Mapping[str, Shape]:
        """What those touch with, by path."""
        return self._as_started(lambda: shapes_of(self._handle))

    def ruts(self, since: int = 0) -> Ruts:
        """Returns the ruts that it runs in, its own or its world's, from the number `since` on."""
        return ruts_of(self._handle, since)

    def place(
        self,
        *,
        x: float = 0,
        y: float = 0,
        z: float | None = None,
        yaw: float = 0,
        speed: float = 0,
        settle: bool = True,
        roll: float = 0,
        pitch: float = 0,
    ) -> None:
        """Starts it with its centre of mass at x and y, or moves it there if it is running.

        It settles on the ground below z, or on the topmost. If it is not to `settle`, it is put at
        z with the given roll and pitch. Wheels, shafts, gear and engine match the speed.
        """
        at = placement_of(
            x=x, y=y, z=z, yaw=yaw, speed=speed, settle=settle, roll=roll, pitch=pitch
        )
        try:
            call(lib.dg_vehicle_start, self._handle, at)
            return
        except MisuseError:
            pass  # it has started
        call(lib.dg_vehicle_place, self._handle, at)

    def _start_if_need_be(self) -> bool:
        """Returns whether there was need."""
        try:
            call(lib.dg_vehicle_start, self._handle, ffi.NULL)
        except MisuseError:
            return False
        return True

    def step(self, dt: float) -> None:
        """Advances by `dt` seconds, which may differ on every call. Starts it if need be."""
        call(lib.dg_vehicle_step, self._handle, dt)

    def run(
        self,
        duration: float,
        *,
        dt: float,
        inputs: Mapping[str, ArrayLike] | None = None,
        log: Sequence[str] = (),
    ) -> Log:
        """Takes round(duration / dt) steps, and returns a log: a row for now, and one after each.

        Args:
            inputs: For a path or a pattern, one value, which may be text, or one for each step.
            log: Paths and patterns. Each becomes an array, whose rows are as it would be read.
        """
        if not (0 < dt < math.inf and 0 <= duration < math.inf):
            raise MisuseError(f"cannot run for {duration} s in steps of {dt} s")
        keys = [log] if isinstance(log, str) else log
        return record(self, round(duration / dt), dt, inputs or {}, keys)

    def push(
        self,
        force: ArrayLike | None = None,
        *,
        point: ArrayLike | None = None,
        torque: ArrayLike | None = None,
        body: str | None = None,
    ) -> None:
        """Loads a body for the next step, in the world's frame: the chassis's centre by default."""
        self._start_scene()
        load = vector(force), vector(point), vector(torque)
        if body is None:
            call(lib.dg_vehicle_push, self._handle, *load)
        elif body in (paths := list(self.bodies)):
            call(lib.dg_vehicle_push_body, self._handle, paths.index(body), *load)
        else:
            raise BadInputError(f"there is no body {body!r}; expected one of {', '.join(paths)}")

    def stop(self) -> None:
        """Lets its scripts finish. It can then be read, reset or restored."""
        call(lib.dg_vehicle_stop, self._handle)

    def reset(self) -> None:
        """Goes back to before the start, keeping the values that were written."""
        lib.dg_vehicle_reset(self._handle)
        self._has_outputs = False

    def set_preset(self, *names: str) -> None:
        """Gives the values of presets, of which a later one wins. Other fields stay as they are."""
        call(lib.dg_vehicle_set_preset, self._handle, to_c(" ".join(names)))

    def tune(self, tuning: Mapping[str, Value] | str) -> None:
        """Applies values by path or pattern, or the YAML of them: all, or none."""
        if isinstance(tuning, str):
            call(lib.dg_vehicle_set_tuning, self._handle, to_c(tuning))
        else:
            settings, _texts = values.settings_of(tuning)
            call(lib.dg_vehicle_apply, self._handle, settings, len(settings))

    def tuning(self) -> str:
        """Returns as YAML the parameters and constants that differ from the graph's."""
        return read_text(call, lib.dg_vehicle_get_tuning, self._handle)

    def save_tuning(self, file: FileName) -> None:
        """Writes that to a file."""
        call(lib.dg_vehicle_save_tuning, self._handle, to_c(file))

    def load_tuning(self, file: FileName) -> None:
        """Applies such a file."""
        call(lib.dg_vehicle_load_tuning, self._handle, to_c(file))

    def save(self, into: Snapshot | None = None) -> Snapshot:
        """Returns all of its state but the ground. Saving `into` a snapshot reuses its memory."""
        return snapshot.take(lib.dg_vehicle_save, self._handle, self.model._handle, into)

    def restore(self, state: Snapshot) -> None:
        """Takes any vehicle's state; by name, if its graph or its scripts differ."""
        call(lib.dg_vehicle_restore, self._handle, state._handle)
        self._restored()

    def _restored(self) -> None:
        self._has_outputs = False
        tell_notes(self.model._context, lib.dg_restore_note, self._handle)

    def reload_scripts(self) -> int:
        """Replaces the scripts whose files have changed, keeping its state. Returns how many."""
        count = ffi.new("size_t *")
        call(lib.dg_vehicle_reload_scripts, self._handle, count)
        self._reloaded |= count[0] > 0
        return int(count[0])
