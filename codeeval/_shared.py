"""One sandbox for callers that cannot be handed one, so that its workers stay warm between their calls."""

from __future__ import annotations

import os
import threading

from sandbox.choices import Choices, choose
from sandbox.facade import Sandbox

_sandboxes: dict[Choices, Sandbox] = {}
_locks: dict[int, threading.Lock] = {}


def shared_sandbox(workers: int | None = None) -> Sandbox:
    """Set up by the CODEEVAL_* variables, and closed when the interpreter exits. Do not close it."""
    key = choose(workers=workers)
    # By process, since a lock that is held during a fork stays held in the child.
    with _locks.setdefault(os.getpid(), threading.Lock()):
        if key not in _sandboxes:
            _sandboxes[key] = Sandbox(workers=workers)
        return _sandboxes[key]
