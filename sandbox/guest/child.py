"""What every child of the fork server does before it runs any code from a job."""

from __future__ import annotations

import os
import random
import resource
import signal
import struct
import sys
import time
from contextlib import suppress
from typing import Any, Iterable

from . import kernel
from .wire import Channel

SEED = 0
# A child appends these to its brief: one byte once it is confined, then its CPU time once it is ready.
CONFINED = b"!"
READY = struct.Struct("d")

_KILL = int(signal.SIGKILL)


def begin(brief_file: int) -> dict[str, Any]:
    """Read the job's brief, import its libraries off the clock, and take on its limits."""
    brief: dict[str, Any] = Channel(brief_file).receive()
    os.chdir(brief["folder"])
    os.write(brief_file, CONFINED)
    import_libraries(brief["imports"])
    seed()
    os.write(brief_file, READY.pack(time.process_time()))
    os.close(brief_file)
    kernel.lower_limit(resource.RLIMIT_FSIZE, brief["file_bytes"])
    kernel.lower_limit(resource.RLIMIT_AS, brief["address_space_bytes"])
    return brief


def die_with_parent() -> None:
    kernel.prctl(kernel.SET_PARENT_DEATH_SIGNAL, _KILL)


def import_libraries(names: Iterable[str]) -> None:
    for name in names:
        if name not in sys.modules:
            # The code that asked for it meets the same error again, where it counts.
            with suppress(BaseException):
                __import__(name)


def seed() -> None:
    random.seed(SEED)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(SEED)
