"""The standard tests of a vehicle."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ._native import Array, FileName, Pointer, call, create, each, ffi, lib, sized, to_str
from .graph import Graph
from .log import Log
from .model import Model
from .values import Value, settings_of, texts_of


@dataclass(frozen=True)
class Result:
    """What one test found. Names and units are those of the command's JSON.

    Attributes:
        refusal: Why the vehicle cannot do the test, which leaves it no figures; or None.
        figures: NaN where one does not apply.
        table: By column. It is empty for most tests.
        units: Of the figures and of the table's columns.
    """

    title: str
    refusal: str | None
    figures: dict[str, float]
    table: dict[str, Array]
    units: dict[str, str]
    notes: list[str]


@dataclass(frozen=True)
class DataSheet:
    """What a manoeuvre found.

    Attributes:
        vehicle: Its mass and its size.
        tests: By name.
        trace: If it was asked for, each step of the runs that the figures come from.
    """

    vehicle: Result
    tests: dict[str, Result]
    trace: Log


def _result_of(test: Pointer) -> Result:
    figures = [test.figures[i] for i in range(test.figure_count)]
    width = test.column_count
    cells = [test.table[i] for i in range(test.row_count * width)]
    return Result(
        to_str(test.title),
        to_str(test.refusal) if test.refusal else None,
        {to_str(figure.key): figure.value for figure in figures},
        {to_str(cells[i].key): np.array([c.value for c in cells[i::width]]) for i in range(width)},
        {to_str(figure.key): to_str(figure.unit) for figure in figures + cells[:width]},
        [to_str(test.notes[i]) for i in range(test.note_count)],
    )


def manoeuvre(
    name: str,
    graph: FileName | Graph | Model,
    *,
    settings: Mapping[str, Value] | None = None,
    tuning: FileName | None = None,
    rate: float | str | None = None,
    mu: float | None = None,
    speed: float | str | None = None,
    radius: float | str | None = None,
    lateral: float | str | None = None,
    trace: bool = False,
) -> DataSheet:
    """Runs a standard test such as "braking", or "all". The options are the command's."""
    model = graph if isinstance(graph, Model) else Model(graph)
    rows = bytearray()
    columns: list[str] = []
    raised: list[BaseException] = []  # by a signal's handler, which runs in a callback

    def keep(_kind: object, error: BaseException, _traceback: object) -> None:
        raised.append(error)

    def record(_user: Pointer, row: Pointer) -> None:
        rows.extend(ffi.buffer(row, len(columns) * ffi.sizeof("double")))

    lines, _texts = settings_of(settings or {})
    members = texts_of(
        name=name, tuning=tuning, rate=rate, mu=mu, speed=speed, radius=radius, lateral=lateral
    )
    members["trace"] = ffi.callback("dg_trace_fn *", record, onerror=keep) if trace else ffi.NULL
    members["cancel"] = ffi.callback("dg_cancel_fn *", lambda _: bool(raised), onerror=keep)
    definition = sized("dg_manoeuvre_def", **members, settings=lines, setting_count=len(lines))
    handle = create("manoeuvre", lib.dg_manoeuvre_create, model._handle, definition, needs=model)
    info = lib.dg_manoeuvre_describe(handle)
    columns += map(to_str, each(lambda names, i: names[i], info.trace_columns))
    try:
        call(lib.dg_manoeuvre_run, handle)
    finally:
        if raised:
            raise raised[0] from None
    table = np.frombuffer(rows).reshape(-1, len(columns))
    return DataSheet(
        _result_of(info.vehicle),
        {to_str(test.name): _result_of(test) for test in each(lib.dg_manoeuvre_result, handle)},
        dict(zip(columns, table.T, strict=True)) if trace else {},
    )
