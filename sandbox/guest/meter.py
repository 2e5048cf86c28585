"""Measures a running program's time from outside it."""

from __future__ import annotations

import _socket
import math
import struct
import time
from contextlib import suppress
from typing import Sequence

from . import child, processes

TICK_SECONDS = 0.02

_IMPORT_CPU_SECONDS = 60
# Credit is capped, or tests that call for ever would never be stopped.
_MAX_CREDIT_IN_LIMITS = 10


class Meter:
    """CPU time, and a wall clock that stands still while the program is waiting for a busy host."""

    def __init__(
        self, pid: int, tester: int | None, ready: _socket.socket | None, limits: dict[str, float]
    ) -> None:
        """The clock starts at once, or if there is a `ready` socket when the program has its libraries."""
        self._pid = pid
        self._tester = tester
        self._ready = ready
        self._cpu_limit = limits["cpu_seconds"]
        self._wall_limit = limits["wall_seconds"]
        self._tester_start = 0.0 if tester is None else processes.cpu_seconds(tester)
        self._start = 0.0
        self._total = 0.0
        self._tester_total = 0.0
        self._asleep = 0.0
        self._credit = 0.0
        self._call_deadline = math.inf
        self._last_tick = time.monotonic()

    @property
    def cpu_seconds(self) -> float:
        return 0.0 if self._ready is not None else max(self._total - self._start, 0.0)

    @property
    def is_over(self) -> bool:
        if self._ready is not None:
            return self._total + self._asleep > _IMPORT_CPU_SECONDS
        if self.is_call_over:
            return True
        wall = self.cpu_seconds + self._tester_total + self._asleep
        return self.cpu_seconds > self._cpu_limit + self._credit or wall > self._wall_limit + 2 * self._credit

    @property
    def is_call_over(self) -> bool:
        return self.cpu_seconds + self._asleep > self._call_deadline

    def limit_call(self, seconds: float | None) -> None:
        """Allow that much more time for the call that is under way, or lift the limit once it has returned."""
        if not self.is_call_over:
            self._call_deadline = math.inf if seconds is None else self.cpu_seconds + self._asleep + seconds

    def until_tick(self) -> float:
        remaining = max(self._cpu_limit + self._credit - self.cpu_seconds, 0.001)
        return self._last_tick + min(TICK_SECONDS, remaining) - time.monotonic()

    def credit(self, seconds: float) -> None:
        """Allow for the time that calls spend crossing between the two processes."""
        most = self._cpu_limit * _MAX_CREDIT_IN_LIMITS
        self._credit = min(self._credit + seconds, most)

    def read(self, offspring: Sequence[int] | None) -> None:
        """`offspring` is None if the program cannot have started a process."""
        total = processes.cpu_seconds(self._pid)
        if self._ready is not None:
            with suppress(BlockingIOError, struct.error):
                (self._start,) = child.READY.unpack(self._ready.recv(child.READY.size, _socket.MSG_DONTWAIT))
                self._ready, self._asleep = None, 0.0
        if offspring is not None:
            total += sum(map(processes.cpu_seconds, offspring))
            total += sum(map(processes.reaped_cpu_seconds, [self._pid, *offspring]))
        self._total = max(self._total, total)
        if self._tester is not None:
            self._tester_total = max(processes.cpu_seconds(self._tester) - self._tester_start, 0.0)

    def tick(self, offspring: Sequence[int] | None) -> None:
        worked = self._total + self._tester_total
        self.read(offspring)
        worked = self._total + self._tester_total - worked
        now = time.monotonic()
        everyone = [self._pid, *(offspring or ()), *([] if self._tester is None else [self._tester])]
        if not any(map(processes.is_working, everyone)):
            # A late tick means that we were the ones kept waiting, perhaps with the program blocked on us.
            self._asleep += max(min(now - self._last_tick, 2 * TICK_SECONDS) - worked, 0.0)
        self._last_tick = now
