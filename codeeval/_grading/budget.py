"""The limits that the user chose, and how they apply to one problem."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace

from evalbase.errors import InputError
from problems.problem import ProblemSet
from sandbox import environment
from sandbox.limits import Limits

AUTO = "auto"

_AUTO_FACTOR = 20
# The least limit, and the step between limits, so that noise in timing a reference seldom moves one.
_AUTO_STEP_SECONDS = 0.25
_MAX_SECONDS = 24 * 3600
_SIZE = re.compile(r"(\d{1,20}(?:\.\d+)?) *(?:([kmgt])i?)?b?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Budget:
    fixed: Limits
    is_auto: bool

    def limits(self, reference_cpu_seconds: float | None) -> Limits:
        """The limits for a problem, given the time that its reference solution took to pass."""
        # The wall clock stays, so that slow tests and short sleeps fare as they do under the fixed limit.
        return replace(self.fixed, cpu_seconds=self.cpu_seconds(reference_cpu_seconds))

    def cpu_seconds(self, reference_cpu_seconds: float | None) -> float:
        if not self.is_auto or reference_cpu_seconds is None:
            return self.fixed.cpu_seconds
        steps = max(round(reference_cpu_seconds * _AUTO_FACTOR / _AUTO_STEP_SECONDS), 1)
        return min(steps * _AUTO_STEP_SECONDS, self.fixed.cpu_seconds)


def make_budget(timeout: float | str | None, memory: int | str | None, problems: ProblemSet) -> Budget:
    timeout = environment.text("TIMEOUT") if timeout is None else timeout
    memory = environment.text("MEMORY") or problems.memory_bytes if memory is None else memory
    is_auto = isinstance(timeout, str) and timeout.strip().lower() == AUTO
    seconds = problems.cpu_seconds if timeout is None or is_auto else _seconds(timeout)
    limits = Limits(cpu_seconds=seconds, wall_seconds=seconds + 1, processes=problems.needs.processes)
    return Budget(limits if memory is None else replace(limits, memory_bytes=parse_size(memory)), is_auto)


def parse_size(size: int | str, flag: str = "--memory") -> int:
    """Bytes, from a number of them or from text such as "512M" or "2 GiB"."""
    match = _SIZE.fullmatch(str(size).strip())
    count = int(float(match[1]) * 1024 ** " kmgt".index((match[2] or " ").lower())) if match else 0
    if not 2**20 <= count <= 2**50:
        raise InputError(f"{flag} must be a size of at least 1M, such as 512M or 2G, not {size!r}")
    return count


def _seconds(timeout: float | str) -> float:
    try:
        seconds = float(str(timeout).lower().removesuffix("s"))
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= _MAX_SECONDS:
        raise InputError(
            f"--timeout must be 'auto' or a positive number of seconds, at most a day, not {timeout!r}"
        )
    return seconds
