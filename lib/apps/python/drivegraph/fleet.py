"""Many vehicles, stepped in one call."""

from __future__ import annotations

import copy
import math
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Array, Pointer, call, doubles, failure, ffi, lib, local, own, sized
from .errors import MisuseError
from .field import Field

if TYPE_CHECKING:
    from .vehicle import Vehicle


def width_of(fields: Iterable[Field]) -> int:
    """Returns how many numbers the fields have together."""
    return sum(math.prod(field.shape or ()) for field in fields)


class Fleet:
    """Steps vehicles on all cores, with a row of an array in and out for each.

    The vehicles can still be used by themselves between steps. A copy has copies of them.

    Args:
        vehicles: All of one Model, if there are inputs or outputs.
        inputs, outputs: Paths, patterns or fields. Each takes a column for each of its numbers: a
            vector three, and a transform seven.
        threads: By default, one for each CPU that it may use. The results do not depend on it.

    Attributes:
        inputs, outputs: The fields, in the order of their columns.
        failed: For each vehicle, whether the latest step failed.
    """

    def __init__(
        self,
        vehicles: Iterable[Vehicle],
        *,
        inputs: Sequence[str | Field] = (),
        outputs: Sequence[str | Field] = (),
        threads: int | None = None,
    ) -> None:
        self.vehicles = tuple(vehicles)
        if not self.vehicles:
            raise MisuseError("a fleet needs a vehicle")
        self.inputs, self.outputs = self._match(inputs), self._match(outputs)
        self._input_shape = len(self), width_of(self.inputs)
        self._output_shape = len(self), width_of(self.outputs)
        self._threads = threads or 0
        self._none_failed = self.failed = np.broadcast_to(np.False_, len(self))
        self._assemble()

    def __len__(self) -> int:
        return len(self.vehicles)

    def __copy__(self) -> Fleet:
        return copy.deepcopy(self)

    def __deepcopy__(self, memo: dict[int, object]) -> Fleet:
        vehicles = copy.deepcopy(self.vehicles, memo)
        twin = Fleet(vehicles, inputs=self.inputs, outputs=self.outputs, threads=self._threads)
        twin.failed = self.failed.copy()
        return twin

    def _match(self, keys: Sequence[str | Field]) -> tuple[Field, ...]:
        model = self.vehicles[0].model
        return tuple(
            f for key in ([keys] if isinstance(keys, str) else keys) for f in model.match(key)
        )

    def _assemble(self) -> None:
        """Makes the native fleet. Its threads do not survive a fork, so a child makes its own."""
        handles = [vehicle._handle for vehicle in self.vehicles]
        members = {
            "vehicles": ffi.new("dg_vehicle *[]", handles),
            "vehicle_count": len(handles),
            "inputs": ffi.new("dg_field *[]", [field._handle for field in self.inputs]),
            "input_count": len(self.inputs),
            "outputs": ffi.new("dg_field *[]", [field._handle for field in self.outputs]),
            "output_count": len(self.outputs),
            "threads": self._threads,
        }
        made, process = ffi.new("dg_fleet **"), os.getpid()
        call(lib.dg_fleet_create, sized("dg_fleet_def", **members), made)

        def destroy(fleet: Pointer) -> None:
            if os.getpid() == process:
                lib.dg_fleet_destroy(fleet)

        self._handle, self._process = own(made[0], destroy, handles), process

    def _rows_of(self, inputs: ArrayLike) -> Array:
        rows = np.asarray(inputs, dtype=float, order="C")
        if rows.shape == self._input_shape or (*rows.shape, 1) == self._input_shape:
            return rows
        try:
            return np.ascontiguousarray(np.broadcast_to(rows, self._input_shape))
        except ValueError:
            raise MisuseError(
                f"the inputs have the shape {rows.shape}; expected {self._input_shape}"
            ) from None

    def _statuses(self) -> NDArray[np.bool_]:
        statuses = ffi.buffer(lib.dg_fleet_statuses(self._handle), len(self) * ffi.sizeof("int"))
        return np.frombuffer(statuses, dtype=np.intc).astype(bool)

    def step(self, dt: float, inputs: ArrayLike | None = None, *, steps: int = 1) -> Array:
        """Writes the inputs, takes `steps` steps, and returns the outputs: a row for each vehicle.

        The inputs are a row for each vehicle, or broadcast to that. A vehicle that fails keeps its
        last good state, and the others go on before the error is raised; see `failed` and `read`.
        """
        if self._process != os.getpid():
            self._assemble()
        if not steps:
            for vehicle in self.vehicles:
                vehicle._start_scene()
        rows = ffi.NULL if inputs is None else doubles(self._rows_of(inputs))
        outputs = np.empty(self._output_shape)
        status = lib.dg_fleet_step(self._handle, dt, steps, rows, doubles(outputs), local.errors)
        self.failed = self._statuses() if status else self._none_failed
        if status:
            raise failure(status)
        return outputs

    def read(self) -> Array:
        """Returns the outputs as they are; of a vehicle that has not started, as it would start."""
        failed = self.failed
        outputs = self.step(1, steps=0)
        self.failed = failed
        return outputs
