"""Between a field's value and Python's types."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from ._native import Array, FileName, Pointer, call, doubles, ffi, lib, read_text, to_c
from .errors import MisuseError
from .field import Field

Value: TypeAlias = ArrayLike | FileName | None


def _lacks_corner(value: Value) -> bool:
    """Tells whether it is rows of several lengths, as a map's are without its corner."""
    return isinstance(value, list | tuple) and len({np.size(row) for row in value}) > 1


def spell(value: Value) -> str:
    """Returns a value as a graph file would have it. Numbers read back exactly."""
    if value is None:
        return "none"
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if _lacks_corner(value):
        return "; ".join(map(spell, cast(Sequence[Value], value)))
    numbers = np.asarray(value, dtype=float)
    if numbers.ndim > 2:
        raise MisuseError(f"expected a number, a list or rows; got the shape {numbers.shape}")
    rows = np.atleast_2d(numbers).tolist()
    return "; ".join(" ".join(repr(number).removesuffix(".0") for number in row) for row in rows)


def texts_of(**values: Value) -> dict[str, Pointer]:
    """Returns a C string for each value that is not None."""
    return {name: to_c(spell(value)) for name, value in values.items() if value is not None}


def settings_of(values: Mapping[str, Value]) -> tuple[Pointer, object]:
    """Returns an array of dg_setting, and what must live as long as it is used."""
    texts = [(to_c(path), to_c(spell(value))) for path, value in values.items()]
    return ffi.new("dg_setting[]", texts), texts


def _unreadable(field: Field) -> MisuseError:
    why = "a port, which has no value" if field.role == "port" else "a field of another model"
    return MisuseError(f"{field.path} is {why}")


def read_numbers(vehicle: Pointer, field: Field) -> Array:
    """Returns the value of any field but a string, in its shape."""
    count = ffi.new("size_t *")
    if lib.dg_get_numbers(vehicle, field._handle, ffi.NULL, 0, count):
        raise _unreadable(field)
    numbers = np.empty(count[0])
    lib.dg_get_numbers(vehicle, field._handle, doubles(numbers), numbers.size, ffi.NULL)
    if field.type == "map" and numbers.size:
        return numbers.reshape(-1, int(numbers[0]) + 1)
    if field.shape is None:
        return numbers.reshape(-1, 2) if field.type == "table" else numbers
    return numbers.reshape(field.shape)


def read_spelled(vehicle: Pointer, field: Field) -> str:
    """Returns the value of any field, as a graph file would have it."""
    if lib.dg_get_text(vehicle, field._handle, ffi.NULL, 0, ffi.NULL):
        raise _unreadable(field)
    return read_text(lib.dg_get_text, vehicle, field._handle)


def _read_scalar(vehicle: Pointer, field: Field) -> float | int | bool | str | None:
    place = ffi.new("double *")
    if lib.dg_get(vehicle, field._handle, place):
        raise _unreadable(field)
    number: float = place[0]
    if math.isnan(number):
        return None
    if field.type == "real":
        return number
    if field.type == "enum":
        return field.choices[int(number)]
    return bool(number) if field.type == "bool" else int(number)


def read(vehicle: Pointer, field: Field) -> Any:
    """Returns a float, an int, a bool, a str or an array; None if the field is unset."""
    if field.shape == ():
        return _read_scalar(vehicle, field)
    if field.type == "string":
        return read_spelled(vehicle, field)
    numbers = read_numbers(vehicle, field)
    unset = field.optional and field.type != "list" and np.isnan(numbers).all()
    return None if unset else numbers


def read_all(vehicle: Pointer, fields: Sequence[Field]) -> Any:
    """Returns an array with a row for each field; or a list, if they do not make one."""
    if have_one_shape(fields) and all(field.type != "enum" for field in fields):
        return np.array([read_numbers(vehicle, field) for field in fields])
    return [read(vehicle, field) for field in fields]


def have_one_shape(fields: Sequence[Field]) -> bool:
    """Tells whether the fields' values can be stacked."""
    return all(field.shape is not None and field.shape == fields[0].shape for field in fields)


def _fits(field: Field, numbers: Array) -> bool:
    if field.type == "table":
        return numbers.size == 0 or numbers.shape[1:] == (2,)
    return numbers.ndim == 1 if field.type == "list" else field.shape in (None, numbers.shape)


def write(vehicle: Pointer, field: Field, value: Value) -> None:
    """Writes numbers in the field's unit, or text that may carry another."""
    if field.shape == () and isinstance(value, float | int):
        call(lib.dg_set, vehicle, field._handle, value)
    elif value is None or isinstance(value, str | os.PathLike) or field.type == "map":
        call(lib.dg_set_text, vehicle, field._handle, to_c(spell(value)))
    else:
        numbers = np.array(value, dtype=float, order="C")
        if not _fits(field, numbers):
            raise MisuseError(f"{field.path} is a {field.type}; got the shape {numbers.shape}")
        call(lib.dg_set_numbers, vehicle, field._handle, doubles(numbers), numbers.size)


def _one_for_each(fields: Sequence[Field], value: Value) -> Sequence[Value]:
    if value is None or isinstance(value, str | os.PathLike) or not have_one_shape(fields):
        return [value] * len(fields)
    numbers = np.asarray(value, dtype=float)
    is_stack = numbers.shape == (len(fields), *(fields[0].shape or ()))
    return list(numbers) if is_stack else [numbers] * len(fields)


def write_all(vehicle: Pointer, fields: Sequence[Field], value: Value) -> None:
    """Writes one value to all the fields, or a row to each. A refusal leaves them as they were."""
    written = []
    try:
        for field, own in zip(fields, _one_for_each(fields, value), strict=True):
            before = read(vehicle, field)
            write(vehicle, field, own)
            written.append((field, before))
    except BaseException:
        for field, before in written:
            write(vehicle, field, before)
        raise
