"""Keeps samples on disk between reading them and writing their results, so memory does not grow with text."""

from __future__ import annotations

import io
import pickle
import tempfile
import threading
from array import array
from typing import Any


class Spool:
    """An append-only list in a nameless file. Only this process can write it, so pickle is safe here."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._ends = array("Q", [0])
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._ends) - 1

    def append(self, item: Any) -> None:
        with self._lock:
            if self._file.tell() != self._ends[-1]:
                self._file.seek(0, io.SEEK_END)
            self._ends.append(self._ends[-1] + self._file.write(pickle.dumps(item)))

    def __getitem__(self, index: int) -> Any:
        with self._lock:
            self._file.seek(self._ends[index])
            return pickle.loads(self._file.read(self._ends[index + 1] - self._ends[index]))

    def close(self) -> None:
        self._file.close()
