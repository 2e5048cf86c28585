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
# A program that has libraries to import reports its CPU time once they are in, before its own code runs. That
# goes through a socket, which unlike a file or a pipe cannot be opened again from /proc.
READY = struct.Struct("d")


def begin(config_file: int, ready: int | None = None) -> dict[str, Any]:
    """Read the child's config, import its libraries before its clock starts, and take on its limits."""
    child_config = read_trusted(config_file)
    if child_config["imports"]:
        import_libraries(child_config["imports"])
    if ready is not None:
        os.write(ready, READY.pack(time.process_time()))
        os.close(ready)
    take_on_limits(child_config)
    return child_config


def take_over(*descriptors: int) -> None:
    """As the standard streams, in their order."""
    for standard, descriptor in enumerate(descriptors):
        os.dup2(descriptor, standard)
        os.close(descriptor)


def take_on_limits(child_config: dict[str, Any]) -> None:
    for kind, limit in child_config["resources"]:
        resource.setrlimit(kind, (limit, limit))


def read_trusted(file: int) -> dict[str, Any]:
    """Read and close a file of the supervisor's. marshal is the cheapest way in, and is never used on the way out."""
    size = os.lseek(file, 0, os.SEEK_END)
    content: dict[str, Any] = marshal.loads(os.pread(file, size, 0))
    os.close(file)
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
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(SEED)
