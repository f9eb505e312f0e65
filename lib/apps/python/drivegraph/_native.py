"""The shared library, and what every call into it needs."""

from __future__ import annotations

import itertools
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _declarations, _paths
from .errors import BadInputError, Cause, Error, MisuseError, SimulationError

ffi: Any = _declarations.ffi
lib: Any = ffi.dlopen(_paths.LIBRARY)

Array: TypeAlias = NDArray[np.float64]
FileName: TypeAlias = str | os.PathLike[str]
Pointer: TypeAlias = Any
_Same = TypeVar("_Same")

_EXCEPTIONS: dict[int, type[Error]] = {
    lib.DG_BAD_INPUT: BadInputError,
    lib.DG_FAILED: SimulationError,
    lib.DG_MISUSE: MisuseError,
}


def to_c(text: FileName | None) -> Pointer:
    """Returns a C string, which lives as long as the result does; NULL for None."""
    if text is None:
        return ffi.NULL
    encoded = text.encode(errors="surrogateescape") if isinstance(text, str) else os.fsencode(text)
    if b"\0" in encoded:
        raise BadInputError(f"{text!r} has a null character")
    return ffi.new("char[]", encoded)


def to_str(text: Pointer) -> str:
    """Returns a copy of a C string."""
    return str(ffi.string(text), errors="surrogateescape")


def doubles(array: Array) -> Pointer:
    """Points into a contiguous array."""
    return ffi.from_buffer("double[]", array)


def array_of(numbers: Pointer) -> Array:
    """Returns a flat copy of a C array of doubles."""
    return np.frombuffer(ffi.buffer(numbers)).copy()


def vector(numbers: ArrayLike | None) -> Pointer:
    """Returns a C array of three; NULL for None."""
    if numbers is None:
        return ffi.NULL
    if np.shape(numbers) != (3,):
        raise MisuseError(f"expected three numbers; got the shape {np.shape(numbers)}")
    return ffi.new("double[3]", np.asarray(numbers, dtype=float).tolist())


def sized(name: str, /, **members: object) -> Pointer:
    """Makes a struct that begins with its size. The caller keeps what it points to alive."""
    return ffi.new(f"{name} *", {"size": ffi.sizeof(name), **members})


def each(function: Callable[[Pointer, int], Pointer], owner: Pointer) -> Iterator[Pointer]:
    """Enumerates, by a function that returns NULL past the last."""
    return itertools.takewhile(bool, (function(owner, i) for i in itertools.count()))


def own(pointer: Pointer, destroy: Callable[[Pointer], None], *needs: object) -> Pointer:
    """Destroys a handle once nothing refers to it, and keeps what it `needs` until then.

    Unlike __del__ or ffi.gc, this keeps its order in a cycle of garbage.
    """
    address = ffi.cast(ffi.typeof(pointer), pointer)
    finalizer: Any = weakref.finalize(pointer, lambda _: destroy(address), needs)
    finalizer.atexit = False  # other handlers, and daemon threads, may still be using it
    return pointer


class Immutable:
    """Never changes, so it is its own copy, as a tuple is."""

    def __copy__(self: _Same) -> _Same:
        return self

    def __deepcopy__(self: _Same, memo: object) -> _Same:
        return self


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.errors = own(lib.dg_errors_create(), lib.dg_errors_destroy)


local = _PerThread()


def cause_of(error: Pointer) -> Cause:
    """Returns a copy of a dg_error."""
    return Cause(
        to_str(error.message), to_str(error.file) if error.file else None, error.line or None
    )


def failure(status: int) -> Exception:
    """Takes the causes that this thread's latest call left."""
    causes = [cause_of(error) for error in each(lib.dg_errors_at, local.errors)]
    lib.dg_errors_clear(local.errors)
    if status == lib.DG_NO_MEMORY:
        return MemoryError(*causes[:1])
    return _EXCEPTIONS.get(status, Error)(causes)


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a function whose last argument is the list of errors, and raises if it fails."""
    status = function(*arguments, local.errors)
    if status:
        raise failure(status)


def warnings_of(function: Callable[..., int], handle: Pointer) -> tuple[Cause, ...]:
    """Calls a function that lists likely mistakes."""
    found = own(lib.dg_errors_create(), lib.dg_errors_destroy)
    call(function, handle, found)
    return tuple(map(cause_of, each(lib.dg_errors_at, found)))


def create(
    kind: str, function: Callable[..., int], *arguments: object, needs: object = None
) -> Any:
    """Calls a function that makes a handle of this kind, and owns the result."""
    place = ffi.new(f"dg_{kind} **")
    call(function, *arguments, place)
    return own(place[0], getattr(lib, f"dg_{kind}_destroy"), needs)


def read_text(function: Callable[..., object], *arguments: object) -> str:
    """Calls a function that stores text as snprintf does: to measure it, and then to get it."""
    length = ffi.new("size_t *")
    function(*arguments, ffi.NULL, 0, length)
    text = ffi.new("char[]", length[0] + 1)
    function(*arguments, text, len(text), length)
    return to_str(text)
