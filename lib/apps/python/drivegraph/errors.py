"""The library's errors, as exceptions. Running out of memory is Python's own MemoryError."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .log import Log


def printable(text: str) -> str:
    """Returns the text with "?" for all that a terminal would obey, but tabs and line breaks."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\udc80-\udcff]", "?", text)


class Cause(NamedTuple):
    """One thing that is wrong, and where if a file is at fault."""

    message: str
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return printable(f"{place}: {self.message}" if place else self.message)


class Error(Exception):
    """A call that failed. Whatever it was called on is still usable."""

    log: Log | None = None
    """If it ended a run: the rows up to then."""

    def __init__(self, causes: str | Sequence[Cause]) -> None:
        self.causes = (Cause(causes),) if isinstance(causes, str) else tuple(causes)
        super().__init__(self.causes)

    def __str__(self) -> str:
        return "\n".join(map(str, self.causes))


class BadInputError(Error, ValueError):
    """A file, a name or a value is wrong. Nothing was changed."""


class UnknownFieldError(BadInputError, KeyError):
    """A path or a pattern names no field."""


class SimulationError(Error, RuntimeError):
    """The simulation cannot go on. The last good state stays."""


class MisuseError(Error):
    """A field of another model, a value of the wrong shape, or a call out of order."""
