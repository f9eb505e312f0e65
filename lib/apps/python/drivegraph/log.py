"""Runs one vehicle for a time, with arrays in and out."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._native import Array, Pointer, call, doubles, ffi, lib
from .errors import Error, MisuseError
from .fleet import Fleet, width_of
from .values import have_one_shape

if TYPE_CHECKING:
    from .vehicle import Vehicle

Log: TypeAlias = dict[str, Array]
"""Arrays by name, "time" first. The first index of each is the row."""


def _shape_of(vehicle: Vehicle, key: str) -> tuple[int, ...]:
    fields = vehicle.model.match(key)
    if not have_one_shape(fields):
        raise MisuseError(f"{key}: expected numbers, vectors or transforms, all of one kind")
    shape = fields[0].shape or ()
    return (len(fields), *shape) if "*" in key else shape


def _input_columns(vehicle: Vehicle, key: str, value: ArrayLike, steps: int) -> Array:
    shape, numbers = _shape_of(vehicle, key), np.asarray(value, dtype=float)
    if "*" in key and numbers.shape == (steps, *shape[1:]):
        numbers = numbers[:, np.newaxis]
    try:
        return np.broadcast_to(numbers, (steps, *shape)).reshape(steps, math.prod(shape))
    except ValueError:
        raise MisuseError(
            f"{key} has the shape {numbers.shape}; expected one value, or one for each of "
            f"{steps} steps"
        ) from None


def _split(vehicle: Vehicle, keys: Sequence[str], times: Array, table: Array) -> Log:
    log, first = {"time": times}, 0
    for key in keys:
        shape = _shape_of(vehicle, key)
        end = first + math.prod(shape)
        log[key] = table[:, first:end].reshape(len(times), *shape)
        first = end
    return log


def _step(fleet: Pointer, dt: float, steps: int, row_in: Pointer, row_out: Pointer) -> None:
    try:
        call(lib.dg_fleet_step, fleet, dt, steps, row_in, row_out)
    except Error as error:
        causes = [c._replace(message=c.message.removeprefix("vehicle 0: ")) for c in error.causes]
        raise type(error)(causes) from None


def record(
    vehicle: Vehicle, steps: int, dt: float, inputs: Mapping[str, ArrayLike], keys: Sequence[str]
) -> Log:
    """Does the work of Vehicle.run, as a fleet of one: a single call for each step."""
    for key in keys:
        _shape_of(vehicle, key)
    texts = {key: value for key, value in inputs.items() if isinstance(value, str)}
    inputs = {key: value for key, value in inputs.items() if key not in texts}
    columns = [_input_columns(vehicle, key, value, steps) for key, value in inputs.items()]
    given = np.ascontiguousarray(np.concatenate([np.empty((steps, 0)), *columns], axis=1))
    fleet = Fleet([vehicle], inputs=list(inputs), outputs=keys, threads=1)
    times, table = np.empty(steps + 1), np.empty((steps + 1, width_of(fleet.outputs)))
    row_in, row_out, handle = doubles(given), doubles(table), fleet._handle
    width_in, width_out = given.shape[1], table.shape[1]

    vehicle.tune(texts)
    _step(handle, dt, 0, row_in if steps else ffi.NULL, ffi.NULL)
    vehicle._start_if_need_be()
    times[0], table[0] = vehicle.time, fleet.read()
    for i in range(1, steps + 1):
        try:
            _step(handle, dt, 1, row_in + (i - 1) * width_in, row_out + i * width_out)
        except Error as error:
            error.log = _split(vehicle, keys, times[:i], table[:i])
            raise
        times[i] = vehicle.time
    return _split(vehicle, keys, times, table)
