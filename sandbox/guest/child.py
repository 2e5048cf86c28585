"""What every child of the fork server does before it runs any code from a job."""

from __future__ import annotations

import marshal
import os
import resource
import struct
import sys
import time
from contextlib import suppress
from typing import Any, Iterable

SEED = 0
# A program sends these notes before its own code runs: one byte once it is confined, then its CPU time once
# it is ready. They go through a socket, which unlike a file or a pipe cannot be opened again from /proc.
CONFINED = b"!"
READY = struct.Struct("d")


def begin(brief_file: int, notes: int | None = None) -> dict[str, Any]:
    """Read the job's brief, import its libraries off the clock, and take on its limits."""
    brief = read_trusted(brief_file)
    os.close(brief_file)
    os.chdir(brief["folder"])
    if notes is not None:
        os.write(notes, CONFINED)
    if brief["imports"]:
        import_libraries(brief["imports"])
    if notes is not None:
        os.write(notes, READY.pack(time.process_time()))
        os.close(notes)
    for kind, limit in brief["resources"]:
        resource.setrlimit(kind, (limit, limit))
    return brief


def read_trusted(file: int) -> dict[str, Any]:
    """What the supervisor wrote. marshal is the cheapest way in, and is never used on the way out."""
    size = os.lseek(file, 0, os.SEEK_END)
    content: dict[str, Any] = marshal.loads(os.pread(file, size, 0))
    return content


def import_libraries(names: Iterable[str]) -> None:
    for name in names:
        if name not in sys.modules:
            # The code that asked for it meets the same error again, where it counts.
            with suppress(BaseException):
                __import__(name)


def seed() -> None:
    for name in ("random", "numpy.random"):
        if name in sys.modules:
            sys.modules[name].seed(SEED)
