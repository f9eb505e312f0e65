"""Where files come from, and what scripts may use."""

from __future__ import annotations

import functools
import os
import sys
import threading
from collections.abc import Callable, Mapping, Sequence

from . import _paths
from ._native import (
    FileName,
    Immutable,
    Pointer,
    cause_of,
    create,
    each,
    ffi,
    lib,
    sized,
    to_c,
    to_str,
)
from .errors import Cause, printable


def _print_to_stderr(path: str, line: str) -> None:
    print(printable(f"{path}: {line}"), file=sys.stderr)


def _note_to_stderr(note: Cause) -> None:
    print(note._replace(message=f"note: {note.message}"), file=sys.stderr)


def _reader(files: Mapping[str, str | bytes]) -> Pointer:
    latest = threading.local()  # keeps the bytes until the library has copied them

    def read(_user: Pointer, path: Pointer, where: Pointer, size: Pointer) -> bool:
        content = files.get(os.path.normpath(to_str(path)))
        if content is None:
            return False
        latest.buffer = ffi.from_buffer(content.encode() if isinstance(content, str) else content)
        where[0], size[0] = latest.buffer, len(latest.buffer)
        return True

    return ffi.callback("dg_read_fn *", read)


def _printer(on_print: Callable[[str, str], object]) -> Pointer:
    def forward(_user: Pointer, path: Pointer, line: Pointer) -> None:
        on_print(to_str(path), to_str(line))

    return ffi.callback("dg_print_fn *", forward)


def _noter(on_note: Callable[[Cause], object] | None) -> Callable[[Pointer, Pointer], None]:
    told: set[Cause] = set()  # a file is read again for each wheel that names it

    def forward(_user: Pointer, error: Pointer) -> None:
        note = cause_of(error)
        if on_note and note not in told:
            told.add(note)
            on_note(note)

    return forward


class Context(Immutable):
    """Settings for all that is loaded with it.

    Args:
        files: Contents by path, which are looked in before the disk. The mapping is not copied.
        search_path: Folders to look in; by default, those of $DRIVEGRAPH_PATH.
        on_print: Is given a script's path and a line that it printed. None drops the lines.
        on_note: Is given, once, each thing that had to be assumed about a file or a snapshot.
        script_instructions: The most for one callback; by default 10 million.
        script_memory: Bytes for one vehicle; by default 8 MiB.
    """

    def __init__(
        self,
        *,
        files: Mapping[str, str | bytes] | None = None,
        search_path: Sequence[FileName] | None = None,
        on_print: Callable[[str, str], object] | None = _print_to_stderr,
        on_note: Callable[[Cause], object] | None = _note_to_stderr,
        script_instructions: int | None = None,
        script_memory: int | None = None,
    ) -> None:
        if isinstance(search_path, str | os.PathLike):
            raise TypeError("search_path is a list of folders")
        folders = None if search_path is None else ":".join(os.fspath(f) for f in search_path)
        self._note = _noter(on_note)
        members = {
            "search_path": to_c(folders),
            "data_directory": to_c(os.environ.get("DRIVEGRAPH_DATA", _paths.DATA)),
            "read": ffi.NULL if files is None else _reader(files),
            "print": ffi.NULL if on_print is None else _printer(on_print),
            "note": ffi.callback("dg_note_fn *", self._note),
            "script_instructions": script_instructions or 0,
            "script_memory": script_memory or 0,
        }
        definition = sized("dg_context_def", **members)
        self._handle = create("context", lib.dg_context_create, definition, needs=members)


_usual = functools.cache(Context)


def handle_of(context: Context | None) -> Pointer:
    """Returns the handle of a context, or of one with the defaults."""
    return (context or _usual())._handle


def tell_notes(context: Context | None, function: Callable[..., Pointer], owner: Pointer) -> None:
    """Passes on the notes that a function enumerates."""
    for note in each(function, owner):
        (context or _usual())._note(ffi.NULL, note)
