"""A scene, run once for each of many values."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import FileName, Pointer, call, each, ffi, lib, sized, to_c, to_str
from .context import Context, handle_of
from .errors import BadInputError
from .scene import scene_def
from .values import Value, spell

Axes: TypeAlias = Mapping[str, str | Iterable[Value]]

_PATIENCE = 0.1  # between looks for Ctrl-C, s


def _spell_axis(values: str | Iterable[Value]) -> str:
    if isinstance(values, str):
        return values
    texts = [spell(value) for value in values]
    if any('"' in text for text in texts):
        raise BadInputError(f"a sweep's values cannot hold a double quote; got {texts}")
    return ", ".join(f'"{text}"' for text in texts)


def _collect(handle: Pointer) -> dict[str, NDArray[Any]]:
    info, place = lib.dg_sweep_describe(handle), ffi.new("dg_sweep_row **")
    names = [to_str(column.name) for column in each(lib.dg_sweep_column, handle)]
    numbers = np.full((len(names), info.run_count), math.nan)
    texts: dict[tuple[str, int], str] = {}
    errors = np.full(info.run_count, "", dtype=object)
    call(lib.dg_sweep_submit, handle, 0, info.run_count)
    while info.pending:
        call(lib.dg_sweep_collect, handle, _PATIENCE, place)
        if row := place[0]:
            numbers[:, row.run] = ffi.unpack(row.values, len(names))
            texts |= {
                (n, row.run): to_str(row.texts[i]) for i, n in enumerate(names) if row.texts[i]
            }
            errors[row.run] = to_str(row.error) if row.error else ""
    table: dict[str, NDArray[Any]] = dict(zip(names, numbers, strict=True))
    for (name, run), text in texts.items():
        table[name] = table[name].astype(object, copy=False)
        table[name][run] = text
    return table | {"error": errors}


def sweep(
    file: FileName,
    *,
    vary: Axes | None = None,
    sample: Axes | None = None,
    samples: int = 0,
    seed: int = 0,
    statistics: Sequence[str] = ("last",),
    threads: int | None = None,
    rate: float | str | None = None,
    duration: float | str | None = None,
    log: Sequence[str] | None = None,
    settings: Mapping[str, Value] | None = None,
    context: Context | None = None,
) -> dict[str, NDArray[Any]]:
    """Returns the columns of the command's CSV, with a row for each run.

    A run that fails raises nothing: it has its reason under "error", and NaN for what is logged.

    Args:
        file, rate, duration, log, settings: As for a Scene.
        vary: By path, a list of values or text such as "0..1:11". Every combination is run.
        sample: By path, a list to draw from or text such as "1..2" or "0.8+-0.05".
        samples, seed: How many draws there are for each combination, and which.
        statistics: Of each logged column: any of "last", "min", "max" and "mean".
        threads: By default, one for each CPU that it may use. The results do not depend on it.
    """
    scene, _needs = scene_def(file, log, settings, rate=rate, duration=duration)
    texts = [
        (to_c(path), to_c(_spell_axis(values)), sampled)
        for sampled, axes in ((False, vary), (True, sample))
        for path, values in (axes or {}).items()
    ]
    members = {
        "axes": ffi.new("dg_sweep_axis[]", texts),
        "axis_count": len(texts),
        "statistics": to_c(statistics if isinstance(statistics, str) else ",".join(statistics)),
        "threads": threads or 0,
    }
    definition = sized("dg_sweep_def", **members, scene=scene, samples=samples, seed=seed)
    place = ffi.new("dg_sweep **")
    try:
        call(lib.dg_sweep_load, handle_of(context), definition, place)
        return _collect(place[0])
    finally:
        lib.dg_sweep_destroy(place[0])  # at once, as that stops its threads
