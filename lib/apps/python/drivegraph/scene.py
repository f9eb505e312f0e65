"""A scene file, run as the command would run it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NoReturn

import numpy as np

from . import snapshot
from ._native import (
    FileName,
    Pointer,
    call,
    create,
    each,
    ffi,
    lib,
    own,
    sized,
    to_str,
    warnings_of,
)
from .context import Context, handle_of, tell_notes
from .errors import Cause, Error
from .ground import Ground
from .log import Log
from .model import Model
from .snapshot import Snapshot
from .values import Value, settings_of, texts_of
from .vehicle import Vehicle
from .world import WorldView


def scene_def(
    file: FileName, log: Sequence[str] | None, settings: Mapping[str, Value] | None, **clock: Value
) -> tuple[Pointer, object]:
    """Returns a dg_scene_def, and what must live as long as it is used."""
    paths = log if log is None or isinstance(log, str) else ",".join(log)
    members = texts_of(file=file, log=paths, **clock)
    lines, texts = settings_of(settings or {})
    definition = sized("dg_scene_def", **members, settings=lines, setting_count=len(lines))
    return definition, (members, lines, texts)


class _Starter:
    """Starts a scene once. Its vehicles share this, and so need not refer to it."""

    def __init__(self, scene: Pointer) -> None:
        self.scene, self.done = scene, False

    def __call__(self) -> None:
        if not self.done:
            self.done = True
            call(lib.dg_scene_start, self.scene)


class Scene:
    """A ground, a fleet, what is done to it, and what is logged.

    Args:
        file: A scene, or a graph to run on level ground.
        rate, duration, every: Override the file's. Text may carry a unit.
        log: Paths and patterns, in place of the file's.
        settings: Values by path for every vehicle, or by "ID/PATH" for one.

    Attributes:
        vehicles: By id. They can be read and tuned between steps.
        world: Its objects, ropes and contacts, to be read; or None.
        units: Of the log's columns, by name.
    """

    def __init__(
        self,
        file: FileName,
        *,
        rate: float | str | None = None,
        duration: float | str | None = None,
        every: float | str | None = None,
        log: Sequence[str] | None = None,
        settings: Mapping[str, Value] | None = None,
        context: Context | None = None,
    ) -> None:
        definition, _texts = scene_def(
            file, log, settings, rate=rate, duration=duration, every=every
        )
        owner = handle_of(context)
        self._grounds: list[list[Ground | None]] = []  # that its vehicles are given
        needs = owner, self._grounds
        self._handle = create("scene", lib.dg_scene_load, owner, definition, needs=needs)
        self._info = lib.dg_scene_describe(self._handle)
        self._start_if_need_be, self._stopped = _Starter(self._handle), False
        self.ground = Ground(self._borrow(lib.dg_scene_ground(self._handle)))
        tell_notes(context, lib.dg_ground_note, self.ground._handle)
        self.vehicles = self._wrap_vehicles(context)
        world = lib.dg_scene_world(self._handle)
        self.world = WorldView(self._borrow(world), self.vehicles) if world else None
        columns = list(each(lib.dg_scene_column, self._handle))
        self._names = [to_str(column.name) for column in columns]
        self.units = {"time": "s"} | {to_str(c.name): to_str(c.unit) for c in columns}

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Scene cannot be copied; load another, and restore what save() returns")

    def _borrow(self, part: Pointer) -> Pointer:
        """Returns a handle that the scene owns, which now keeps the scene alive."""
        return own(part, lambda _: None, self._handle)

    def _wrap_vehicles(self, context: Context | None) -> Mapping[str, Vehicle]:
        models: dict[Pointer, Model] = {}
        vehicles = {}
        for entrant in each(lib.dg_scene_entrant, self._handle):
            if entrant.model not in models:
                models[entrant.model] = Model.__new__(Model)._adopt(
                    self._borrow(entrant.model), context
                )
            self._grounds.append([None])
            vehicle = vehicles[to_str(entrant.id)] = Vehicle.__new__(Vehicle)._adopt(
                self._borrow(entrant.vehicle),
                models[entrant.model],
                self._grounds[-1],
                self._start_if_need_be,
            )
            vehicle._ground = self.ground
        return vehicles

    @property
    def time(self) -> float:
        """Seconds since the start."""
        return float(self._info.time)

    @property
    def finished(self) -> bool:
        """Whether it has ended, by its duration or by an event."""
        return bool(self._info.finished)

    def lint(self) -> tuple[Cause, ...]:
        """Returns the likely mistakes in its vehicles, with the values and inputs that it gives."""
        return warnings_of(lib.dg_scene_lint, self._handle)

    def step(self) -> None:
        """Takes one step at the scene's rate. Starts it if need be."""
        self._start_if_need_be()
        call(lib.dg_scene_step, self._handle)

    def run(self) -> Log:
        """Runs from now to the end, and returns the columns that the command's CSV would have."""
        rows, size = bytearray(), len(self._names) * ffi.sizeof("double")
        times: list[float] = []
        try:
            self._start_if_need_be()
            while True:
                if self._info.row_due:
                    times.append(self._info.time)
                    rows += ffi.buffer(lib.dg_scene_row(self._handle), size)
                if self._info.finished:
                    break
                call(lib.dg_scene_step, self._handle)
            if not self._stopped:
                self._stopped = True
                call(lib.dg_scene_stop, self._handle)
        except Error as error:
            error.log = self._log_of(times, rows)
            raise
        return self._log_of(times, rows)

    def test(self) -> None:
        """Runs from the start to the end. Raises SimulationError for each `expect` that fails."""
        self._start_if_need_be.done = self._stopped = True
        call(lib.dg_scene_test, self._handle)

    def _log_of(self, times: list[float], rows: bytearray) -> Log:
        table = np.frombuffer(rows).reshape(len(times), len(self._names))
        return {"time": np.array(times)} | dict(zip(self._names, table.T, strict=True))

    def save(self, into: Snapshot | None = None) -> Snapshot:
        """Returns the state of its vehicles, its clock, its drivers and its events."""
        self._start_if_need_be()
        return snapshot.take(lib.dg_scene_save, self._handle, self._handle, into)

    def restore(self, state: Snapshot) -> None:
        """Takes such a state. It then runs on to its own duration."""
        call(lib.dg_scene_restore, self._handle, state._handle)
        self._start_if_need_be.done, self._stopped = True, False
        for vehicle in self.vehicles.values():
            vehicle._restored()
