"""Writes the package's declarations of the C API, from the headers: bind.py HEADER OUTPUT."""

import contextlib
import io
import re
import sys
from pathlib import Path

import cffi


def declarations(header: Path, seen: set[Path]) -> str:
    """Returns the header with those that it includes, and without the preprocessor's lines."""
    if header in seen:
        return ""
    seen.add(header)
    text = header.read_text(encoding="utf-8")
    names = re.findall(r'^#include "(.*)"', text, flags=re.MULTILINE)
    included = "".join(declarations(header.parent / name, seen) for name in names)
    return included + re.sub(r"^#.*|\bDG_(BEGIN_|END_)?API\b", "", text, flags=re.MULTILINE)


def main(header: str, output: str) -> None:
    """Binds at the level of the ABI, so that there is nothing to compile."""
    ffi = cffi.FFI()
    ffi.cdef(declarations(Path(header), set()))
    ffi.set_source("drivegraph._declarations", None)
    with contextlib.redirect_stdout(io.StringIO()):
        ffi.emit_python_code(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
