"""Finds out which of a set's needs a worker can meet, by trying each in it."""

from __future__ import annotations

import json

from sandbox.backends.backend import announce
from sandbox.job import Job
from sandbox.limits import Limits
from sandbox.needs import Needs
from sandbox.outcome import Outcome

_SCRIPT = """
import json
def file_modes():
    import os
    os.chmod(".", 0o700)
def loopback():
    import socket
    socket.socket().bind(("127.0.0.1", 0))
def semaphores():
    import multiprocessing
    multiprocessing.get_context("fork").Lock()
def works(need):
    try:
        globals()[need]()
    except (OSError, ImportError):
        return False
    return True
print(json.dumps({need: works(need) for need in %r}))
"""
_REFUSED = {
    "file_modes": "change the modes of their files",
    "loopback": "use a private loopback",
    "semaphores": "use multiprocessing's locks, queues and pools",
}


def trial_of(needs: Needs) -> Job | None:
    asked = {"file_modes": needs.file_modes, "loopback": needs.loopback, "semaphores": needs.processes > 0}
    names = [name for name, is_asked in asked.items() if is_asked]
    return Job(_SCRIPT % names, Limits(cpu_seconds=10), b"") if names else None


def granted_in(outcome: Outcome) -> dict[str, bool]:
    """From the trial's outcome. Tells the user of any that is refused."""
    granted: dict[str, bool] = json.loads(outcome.stdout)
    if refused := [_REFUSED[name] for name, is_granted in granted.items() if not is_granted]:
        announce(
            f"On this host programs cannot {' or '.join(refused)}, so tasks that need that fail. "
            "With --backend docker they can."
        )
    return granted
