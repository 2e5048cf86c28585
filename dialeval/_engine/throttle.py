"""Bounded concurrency that halves on trouble and grows by one after a run of successes."""

from __future__ import annotations

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field


@dataclass(eq=False)
class RequestSlot:
    exclusive: bool
    overlapped: bool = False  # Whether another request ran beside it.
    granted_at: float = 0.0
    granted: asyncio.Event = field(default_factory=asyncio.Event)


class Throttle:
    def __init__(self, ceiling: int) -> None:
        self.limit = self._ceiling = ceiling
        self._waiting: deque[RequestSlot] = deque()
        self._running: set[RequestSlot] = set()
        self._successes = 0
        self._halved_at = self._paused_until = 0.0

    @asynccontextmanager
    async def slot(self, *, exclusive: bool = False) -> AsyncIterator[RequestSlot]:
        """Wait for a turn, first come first served. An exclusive slot runs with nothing beside it."""
        slot = RequestSlot(exclusive)
        self._waiting.append(slot)
        self._grant()
        try:
            await slot.granted.wait()
            while (pause := self._paused_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            yield slot
        finally:
            (self._running if slot in self._running else self._waiting).remove(slot)
            self._grant()

    def succeeded(self) -> None:
        self._successes += 1
        if self._successes >= self.limit:
            self.limit, self._successes = min(self._ceiling, self.limit + 1), 0

    def back_off(self, slot: RequestSlot, pause: float = 0.0) -> None:
        now = time.monotonic()
        self._paused_until = max(self._paused_until, now + pause)
        # Requests that were already in flight at the last halving report the same trouble again.
        if slot.granted_at >= self._halved_at:
            self.limit, self._successes, self._halved_at = max(1, self.limit // 2), 0, now

    def _grant(self) -> None:
        while self._waiting and len(self._running) < self.limit:
            slot = self._waiting[0]
            if self._running and any(other.exclusive for other in (slot, *self._running)):
                return
            self._running.add(self._waiting.popleft())
            for other in self._running:
                other.overlapped |= len(self._running) > 1
            slot.granted_at = time.monotonic()
            slot.granted.set()
