"""A lock for callers that may fork, as training loops do."""

from __future__ import annotations

import os
import threading


class ForkSafeLock:
    """A plain lock that is held during a fork stays held in the child. This is a new one in each process."""

    def __init__(self) -> None:
        self._locks: dict[int, threading.Lock] = {}

    def __enter__(self) -> None:
        self._locks.setdefault(os.getpid(), threading.Lock()).acquire()

    def __exit__(self, *exception: object) -> None:
        self._locks[os.getpid()].release()
