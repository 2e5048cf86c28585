"""A JSON Lines file that grows as work finishes, and that neither a kill nor a full disk leaves unreadable."""

from __future__ import annotations

import codecs
import io
import os
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from evalbase.files.jsonl import Record, from_line, to_line


class Line(NamedTuple):
    number: int
    offset: int
    data: bytes  # With its newline, unless the file ends without one.
    fields: dict[str, Any] | None  # None if the line is torn, or is no JSON object.


class Journal:
    """An open journal, made if need be. With no path it is a temporary file. Threads may share it."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        if path is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
        # Unbuffered, so that no part of a failed write is left to come out later.
        self._file = tempfile.TemporaryFile("a+b", 0) if path is None else path.open("a+b", 0)  # noqa: SIM115
        self._turn = threading.Lock()
        self._ends_whole = False

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def claim(self) -> bool:
        """Hold the file until it is closed or this process dies. False if another has it.

        Where there are no locks (Windows, some network file systems) every claim succeeds.
        """
        if sys.platform != "win32" and self._path is not None:
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            except OSError:
                return True
            if not os.fstat(self._file.fileno()).st_nlink:  # its last holder deleted it as we opened it
                self._file.close()
                self._file = self._path.open("a+b", 0)
                return self.claim()
            _claimed.add(self._file)
        return True

    def append(self, fields: dict[str, Any]) -> int:
        """Add a line and return its offset. On an OSError, such as a full disk, none of it stays."""
        return self.append_lines(to_line(fields))

    def append_lines(self, lines: bytes) -> int:
        """`append`, for whole lines that are encoded already."""
        with self._turn:
            data = lines if self._ends_whole or self._last_byte() in b"\n" else b"\n" + lines
            self._ends_whole, written = False, 0
            self._file.seek(0, os.SEEK_END)  # a temporary file ignores the mode for appending
            try:
                while written < len(data):
                    written += self._file.write(data[written:])
            except OSError:
                if torn := written - data.rfind(b"\n", 1, written) - 1:  # the lines that fitted stay
                    with suppress(OSError):
                        self._file.truncate(self._file.tell() - torn)
                raise
            self._ends_whole = True
            return self._file.tell() - len(lines)

    def read(self, offset: int) -> dict[str, Any]:
        """The line at an offset that `append` or `lines` gave."""
        with self._turn:
            self._file.seek(offset)
            data = self._file.read(1024)
            while b"\n" not in data and (more := self._file.read(4 * len(data))):
                data += more
        return from_line(data.partition(b"\n")[0].removeprefix(codecs.BOM_UTF8))

    def lines(self) -> Iterator[Line]:
        """Every line but the blank ones. Finish with them before reading or appending."""
        with open(self._file.fileno(), "rb", closefd=False) as stream:
            stream.seek(0)
            yield from _lines(stream)

    def truncate(self, offset: int = 0) -> None:
        """Drop the line at `offset` and all after it."""
        with self._turn:
            self._file.truncate(offset)
            self._ends_whole = False

    @property
    def size(self) -> int:
        return os.fstat(self._file.fileno()).st_size

    def close(self, *, delete: bool = False) -> None:
        _claimed.discard(self._file)
        if sys.platform == "win32":  # Windows deletes no open file; elsewhere, delete while it is locked
            self._file.close()
        if delete and self._path is not None:
            self._path.unlink(missing_ok=True)
        self._file.close()

    def _last_byte(self) -> bytes:
        self._file.seek(max(self.size - 1, 0))
        return self._file.read(1)


def append(path: Path, fields: dict[str, Any]) -> None:
    with Journal(path) as journal:
        journal.append(fields)


def entries(path: Path) -> Iterator[Record]:
    """The whole lines, if the file exists. A torn one stands for work that was never finished."""
    if path.exists():
        with path.open("rb") as stream:
            yield from (Record(path, line.number, line.fields) for line in _lines(stream) if line.fields)


def _lines(stream: BinaryIO) -> Iterator[Line]:
    offset = 0
    for number, data in enumerate(stream, 1):
        if text := data.removeprefix(codecs.BOM_UTF8).strip():
            try:
                fields = from_line(text)
            except ValueError:
                fields = None
            yield Line(number, offset, data, fields)
        offset += len(data)


def _let_go_in_child() -> None:
    """A forked child shares its parent's locks, and would hold them after the parent's death."""
    while _claimed:
        _claimed.pop().close()


_claimed: weakref.WeakSet[io.FileIO] = weakref.WeakSet()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_let_go_in_child)
