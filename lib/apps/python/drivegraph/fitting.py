"""The values that make a scene match a measured log."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ._native import Array, FileName, Pointer, call, each, ffi, lib, sized, to_str
from .context import Context, handle_of
from .scene import scene_def
from .values import Value, settings_of, spell, texts_of

Range: TypeAlias = str | tuple[float, float]


@dataclass(frozen=True)
class FittedValue:
    """One thing that was varied, in the unit of its bounds.

    Attributes:
        uncertainty: One standard deviation; infinite if the data do not determine it.
        bound: -1 if it ended at its lower bound, 1 at its upper, or else 0.
        rivals: The paths that the data cannot tell it from.
    """

    unit: str
    before: float
    after: float
    uncertainty: float
    bound: int
    rivals: list[str]


@dataclass(frozen=True)
class FittedSignal:
    """One matched column, and the scene's values at the same times.

    Attributes:
        fitted, held_out: Over those rows, the RMS of what was "measured", and that of the error
            "before" and "after".
    """

    unit: str
    measured: Array
    before: Array
    after: Array
    fitted: dict[str, float]
    held_out: dict[str, float]


@dataclass(frozen=True)
class Fit:
    """What a fit found. Values and signals are by path, and the tuning is YAML."""

    values: dict[str, FittedValue]
    signals: dict[str, FittedSignal]
    time: Array
    tuning: str | None
    converged: bool


def _spell_range(ends: Range) -> str:
    return ends if isinstance(ends, str) else f"{spell(ends[0])}..{spell(ends[1])}"


def _result_of(handle: Pointer) -> Fit:
    info = lib.dg_fit_describe(handle)

    def rows(numbers: Pointer) -> Array:
        return np.array(ffi.unpack(numbers, info.row_count))

    def errors(residual: Pointer) -> dict[str, float]:
        return {name: getattr(residual, name) for name in ("measured", "before", "after")}

    values = {
        to_str(v.path): FittedValue(
            to_str(v.unit),
            v.before,
            v.after,
            v.uncertainty,
            v.bound,
            [to_str(path) for path in each(lambda paths, i: paths[i], v.rivals)],
        )
        for v in each(lib.dg_fit_value_at, handle)
    }
    signals = {
        to_str(s.path): FittedSignal(
            to_str(s.unit),
            rows(s.measured),
            rows(s.before),
            rows(s.after),
            errors(s.fitted),
            errors(s.held_out),
        )
        for s in each(lib.dg_fit_signal_at, handle)
    }
    tuning = to_str(info.tuning) if info.tuning else None
    return Fit(values, signals, rows(info.times), tuning, info.converged)


def _run(context: Context | None, definition: Pointer, raised: list[BaseException]) -> Fit:
    place = ffi.new("dg_fit **")
    try:
        call(lib.dg_fit_load, handle_of(context), definition, place)
        call(lib.dg_fit_run, place[0])
        return _result_of(place[0])
    finally:
        lib.dg_fit_destroy(place[0])
        if raised:
            raise raised[0] from None


def fit(
    file: FileName,
    data: FileName,
    *,
    vary: Mapping[str, Range] | None = None,
    match: Mapping[str, str] | None = None,
    drive: Mapping[str, str] | None = None,
    weights: Mapping[str, float] | None = None,
    time: str | None = None,
    start: float | str | None = None,
    span: Range | None = None,
    validate: Range | None = None,
    starts: int = 1,
    iterations: int = 100,
    threads: int | None = None,
    progress: Callable[[int, float], object] | None = None,
    rate: float | str | None = None,
    duration: float | str | None = None,
    settings: Mapping[str, Value] | None = None,
    context: Context | None = None,
) -> Fit:
    """Fits a scene or a graph to a table's file. The options are the command's.

    Args:
        vary: By path, a pair of bounds or text such as "1..2 t". Without it, this only compares.
        match, drive: By path, a column.
        progress: Is called often, with the number of runs and the least error so far.
    """
    raised: list[BaseException] = []  # by `progress`, or by a signal's handler

    def tell(_user: Pointer, info: Pointer) -> bool:
        if progress:
            progress(info.runs, info.error)
        return True

    scene, _needs = scene_def(file, None, settings, rate=rate, duration=duration)
    spans = {"span": span, "validation": validate}
    members = texts_of(data=data, time=time, start=start)
    members |= texts_of(**{name: _spell_range(ends) for name, ends in spans.items() if ends})
    members["progress"] = ffi.callback(
        "dg_fit_progress_fn *", tell, onerror=lambda _kind, error, _trace: raised.append(error)
    )
    varied = settings_of({path: _spell_range(ends) for path, ends in (vary or {}).items()})
    lists = {"varied": varied, "matched": settings_of(match or {})}
    lists |= {"driven": settings_of(drive or {}), "weights": settings_of(weights or {})}
    for name, (lines, _texts) in lists.items():
        members |= {name: lines, f"{name.removesuffix('s')}_count": len(lines)}
    counts = {"starts": starts, "iterations": iterations, "threads": threads or 0}
    return _run(context, sized("dg_fit_def", **members, **counts, scene=scene), raised)
