"""One sandbox for callers that cannot be handed one, so that its workers stay warm between their calls."""

from __future__ import annotations

from sandbox.choices import Choices, choose
from sandbox.facade import Sandbox
from sandbox.locks import ForkSafeLock

_sandboxes: dict[Choices, Sandbox] = {}
_lock = ForkSafeLock()


def shared_sandbox(workers: int | None = None) -> Sandbox:
    """Set up by the CODEEVAL_* variables, and closed when the interpreter exits. Do not close it."""
    key = choose(workers=workers)
    with _lock:
        if key not in _sandboxes:
            _sandboxes[key] = Sandbox(workers=workers)
        return _sandboxes[key]
