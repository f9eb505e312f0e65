"""All of a vehicle's, a world's or a scene's state."""

from __future__ import annotations

from collections.abc import Callable

from ._native import FileName, Pointer, call, create, ffi, lib, to_c


class Snapshot:
    """Made by a vehicle, a world or a scene. What follows a restore repeats to the last bit.

    bytes(snapshot) is a state file, and Snapshot(those_bytes) reads it back. It can be pickled.
    """

    def __init__(self, encoded: bytes | None = None) -> None:
        self._owner: Pointer = None  # of the model that its state refers to
        self._handle = create("snapshot", lib.dg_snapshot_create)
        if encoded is not None:
            buffer = ffi.from_buffer(encoded)
            call(lib.dg_snapshot_decode, self._handle, buffer, len(buffer))

    @classmethod
    def read(cls, file: FileName) -> Snapshot:
        """Reads a state file."""
        snapshot = cls()
        call(lib.dg_snapshot_read, snapshot._handle, to_c(file))
        return snapshot

    def write(self, file: FileName) -> None:
        """Writes a state file, which other processes and later releases can read."""
        call(lib.dg_snapshot_write, self._handle, to_c(file))

    def __bytes__(self) -> bytes:
        where, size = ffi.new("void **"), ffi.new("size_t *")
        call(lib.dg_snapshot_encode, self._handle, where, size)
        return bytes(ffi.buffer(where[0], size[0]))

    def __reduce__(self) -> tuple[type[Snapshot], tuple[bytes]]:
        return Snapshot, (bytes(self),)


def take(
    save: Callable[..., int], source: Pointer, owner: Pointer, into: Snapshot | None
) -> Snapshot:
    """Saves `source`, and keeps the `owner` of its model alive for the snapshot."""
    snapshot = Snapshot() if into is None else into
    call(save, source, snapshot._handle)
    snapshot._owner = owner
    return snapshot
