"""What one program may use."""

from __future__ import annotations

import math
from dataclasses import dataclass

_MAX_BYTES = 2**50
# Output is held in memory, and travels to the host in one message.
MAX_OUTPUT_BYTES = 128 * 2**20


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """Each limit holds for one run of one program. A lower hard limit of the host's takes its place."""

    cpu_seconds: float = 3.0
    """Of the program and all it starts. Importing libraries is not counted."""
    wall_seconds: float | None = None
    """CPU time of the program and its tests, plus time asleep, but not time spent waiting for a busy host.
    None means one second more than `cpu_seconds`."""
    memory_bytes: int = 2 * 2**30
    """Address space of each process, beyond what the interpreter starts with. For a command, the memory that
    all its processes hold together."""
    output_bytes: int = 16 * 2**20
    """stdout and stderr together, at most 128 MiB."""
    file_bytes: int = 64 * 2**20
    """All files together; each counts as at least 4 KiB."""
    processes: int = 0
    """How many child processes may be started, in all. For a command, how many it may have at once.
    Threads are always allowed, 128 at a time."""

    def __post_init__(self) -> None:
        for name, seconds in (("cpu_seconds", self.cpu_seconds), ("wall_seconds", self.wall_seconds)):
            if seconds is not None and not 0 < seconds < math.inf:
                raise ValueError(f"{name} must be a positive number, not {seconds}")
        for name, least, most in (
            ("memory_bytes", 1, _MAX_BYTES),
            ("output_bytes", 0, MAX_OUTPUT_BYTES),
            ("file_bytes", 0, _MAX_BYTES),
            ("processes", 0, 2**16),
        ):
            value = getattr(self, name)
            if not isinstance(value, int) or not least <= value <= most:
                raise ValueError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")


def limits_as_dict(limits: Limits) -> dict[str, float]:
    """Every limit as the number that is enforced."""
    return {
        "cpu_seconds": limits.cpu_seconds,
        "wall_seconds": limits.wall_seconds or limits.cpu_seconds + 1,
        "memory_bytes": limits.memory_bytes,
        "output_bytes": limits.output_bytes,
        "file_bytes": limits.file_bytes,
        "processes": limits.processes,
    }
