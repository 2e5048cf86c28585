"""Finds out which of a set's needs and packages a worker can offer, by trying each in it."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence

from sandbox.backends.backend import announce
from sandbox.errors import SettingError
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
# A name that cannot be imported is that of a distribution. Python knows its modules from 3.10 on.
_IMPORT = """
import importlib, importlib.metadata, importlib.util
wanted = %r
if importlib.util.find_spec(wanted):
    importlib.import_module(wanted)
else:
    owners = getattr(importlib.metadata, "packages_distributions", dict)()
    own = [name for name in owners if wanted.lower() in (each.lower().replace("-", "_") for each in owners[name])]
    for name in [name for name in sorted(own, key=len) if name[0] != "_" and importlib.util.find_spec(name)][:1]:
        importlib.import_module(name)
"""
_IMPORT_LIMITS = Limits(cpu_seconds=120, memory_bytes=16 * 2**30)
_REFUSED = {
    "file_modes": "change the modes of their files",
    "loopback": "use a private loopback",
    "semaphores": "use multiprocessing's locks, queues and pools",
}


def trial_of(needs: Needs) -> Job | None:
    asked = {"file_modes": needs.file_modes, "loopback": needs.loopback, "semaphores": needs.processes > 0}
    names = [name for name, is_asked in asked.items() if is_asked]
    return Job(_SCRIPT % names, Limits(cpu_seconds=10), b"") if names else None


def check_packages(packages: Sequence[str], run: Callable[[Job], Outcome]) -> None:
    """A package that cannot load in a worker would fail every sample that imports it."""
    for package in packages:
        name = package.replace("-", "_")
        outcome = run(Job(_IMPORT % name, _IMPORT_LIMITS, b"")) if name.isidentifier() else None
        if outcome and outcome.exception in ("ImportError", "OSError", "PermissionError"):
            raise SettingError(
                f"--packages: {package} cannot be loaded in the sandbox: {outcome.message}. "
                "If it needs a library, put that library's folder on LD_LIBRARY_PATH"
            )


def granted_in(outcome: Outcome) -> dict[str, bool]:
    """From the trial's outcome. Tells the user of any that is refused."""
    granted: dict[str, bool] = json.loads(outcome.stdout)
    if refused := [_REFUSED[name] for name, is_granted in granted.items() if not is_granted]:
        announce(
            f"On this host programs cannot {' or '.join(refused)}, so tasks that need that fail. "
            "With --backend docker they can."
        )
    return granted
