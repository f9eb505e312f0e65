"""What vehicles drive on."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ._native import Array, FileName, Immutable, Pointer, call, create, ffi, lib, sized, to_c
from .context import Context, handle_of, tell_notes
from .errors import BadInputError

_NO_DATA = -1e30


class Ground(Immutable):
    """Made by one of its class methods. It may serve any number of vehicles."""

    def __init__(self, handle: Pointer) -> None:
        self._handle = handle

    @classmethod
    def plane(cls, *, grade: float = 0, bank: float = 0, friction: float = 1) -> Ground:
        """Returns the plane z = x tan(grade) + y tan(bank)."""
        return cls(create("ground", lib.dg_ground_create_plane, grade, bank, friction))

    @classmethod
    def road(cls, keys: Mapping[str, object] | str, *, context: Context | None = None) -> Ground:
        """Returns what a scene's `road` would: {"iso_class": "D", "mu": 0.8}, or that as YAML."""
        if not isinstance(keys, str):
            keys = json.dumps(dict(keys), ensure_ascii=False, default=_plain)
        return cls._load(context, road=to_c(keys))

    @classmethod
    def load(cls, file: FileName, *, context: Context | None = None) -> Ground:
        """Returns the ground of a scene, or of a terrain file."""
        return cls._load(context, file=to_c(file))

    @classmethod
    def grid(
        cls,
        heights: ArrayLike,
        *,
        cell: float,
        origin: tuple[float, float] = (0, 0),
        friction: float = 1,
    ) -> Ground:
        """Returns a heightmap: heights[j, i] is at origin + cell (i, j). NaN is a gap to fill."""
        rows = np.asarray(heights, dtype=float)
        if rows.ndim != 2:
            raise BadInputError(f"expected rows of heights; got the shape {rows.shape}")
        header = {
            "ncols": rows.shape[1],
            "nrows": rows.shape[0],
            "xllcenter": float(origin[0]),
            "yllcenter": float(origin[1]),
            "cellsize": float(cell),
            "nodata_value": _NO_DATA,
        }
        lines = [f"{key} {value!r}" for key, value in header.items()]
        filled = np.where(np.isnan(rows), _NO_DATA, rows)
        lines += (" ".join(map(repr, row.tolist())) for row in filled[::-1])
        files = {"heights.asc": "\n".join(lines)}
        context = Context(files=files, on_note=None)
        ground = cls.road({"terrain": "heights.asc", "mu": friction}, context=context)
        files.clear()
        return ground

    @classmethod
    def _load(cls, context: Context | None, **source: Pointer) -> Ground:
        owner, definition = handle_of(context), sized("dg_ground_def", **source)
        handle = create("ground", lib.dg_ground_load, owner, definition, needs=owner)
        tell_notes(context, lib.dg_ground_note, handle)
        return cls(handle)

    def height(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Returns the z of the topmost ground, in the shape of x and y; NaN where there is none."""
        xs, ys = np.broadcast_arrays(np.asarray(x, dtype=float), np.asarray(y, dtype=float))
        heights = np.empty(xs.shape)
        touch, found = ffi.new("dg_touch *"), ffi.new("bool *")
        for at in np.ndindex(xs.shape):
            call(lib.dg_ground_sample, self._handle, xs[at], ys[at], math.inf, touch, found)
            heights[at] = touch.point[2] if found[0] else math.nan
        return heights


def _plain(value: object) -> object:
    """Returns what JSON can hold of an array, one of NumPy's numbers, or a path."""
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
