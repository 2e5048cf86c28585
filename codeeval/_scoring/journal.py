"""Verdicts on disk as they arrive, so that an interrupted run can be resumed."""

from __future__ import annotations

import os
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from codeeval._verdict import RESULTS_FORMAT, Verdict, verdict_from_fields, verdict_to_fields
from problems.jsonl import from_line, to_line

KEY_BYTES = 16


class Journal:
    """One line for each distinct program. A key covers all that its verdict depends on."""

    def __init__(self, path: Path | None, *, resume: bool) -> None:
        file = None if path is None else _claim(path)
        self._path = None if file is None else path
        self._file: BinaryIO = file or tempfile.TemporaryFile()  # noqa: SIM115
        self._offsets: dict[bytes, int] = {}
        self._lock = threading.Lock()
        self._end = self._recover() if resume else 0
        self._file.truncate(self._end)

    def __contains__(self, key: bytes) -> bool:
        return key in self._offsets

    def __getitem__(self, key: bytes) -> Verdict:
        with self._lock:
            self._file.seek(self._offsets[key])
            return verdict_from_fields(from_line(self._file.readline()))

    def add(self, key: bytes, verdict: Verdict) -> None:
        line = to_line({"key": key.hex(), **verdict_to_fields(verdict)})
        with self._lock:
            self._file.seek(self._end)
            self._file.write(line)
            self._file.flush()
            self._offsets[key] = self._end
            self._end += len(line)

    def close(self, *, keep: bool) -> None:
        if self._path is not None and not (keep and self._end):
            self._path.unlink(missing_ok=True)
        with suppress(OSError):  # a full disk has been reported already
            self._file.close()

    def _recover(self) -> int:
        """Index every whole line, and return where the last one ends."""
        end = 0
        self._file.seek(0)
        for line in self._file:
            if not line.endswith(b"\n"):
                break
            with suppress(ValueError, KeyError, TypeError):
                row = from_line(line)
                if row["results_format"] == RESULTS_FORMAT and verdict_from_fields(row).passed is not None:
                    self._offsets[bytes.fromhex(row["key"])] = end
            end += len(line)
        return end


def _claim(path: Path) -> BinaryIO | None:
    """Open the journal, unless another run is using it; that run and this one then go on independently."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = open(os.open(path, os.O_RDWR | os.O_CREAT, 0o666), "r+b")  # noqa: SIM115
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.close()
            return None
        except OSError:
            pass  # some network file systems have no locks
    return file
