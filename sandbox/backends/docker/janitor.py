"""Removes the containers of a caller that was killed.

A running container ends by itself when its caller goes. One that was created and not yet started does not,
nor does one that is stuck. So a small process outlives the caller and removes whatever bears its label.
"""

from __future__ import annotations

import subprocess
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from docker.errors import DockerException

from sandbox.backends.docker.engine import connect
from sandbox.backends.spawning import python_calling
from sandbox.errors import HarnessError

LABEL = "codeeval.run"

# The engine finishes a request whose sender has died, so a container may still be on its way.
_PAUSES = (0, 1, 3)


@contextmanager
def janitor(address: str | None) -> Iterator[str]:
    """Yields the value that this run's containers must have for LABEL."""
    run = uuid.uuid4().hex
    process = subprocess.Popen(
        python_calling(__name__, "sweep_after_caller", run, address or "", after_stdin_ends=True),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    with process:
        try:
            yield run
        finally:
            _sweep(run, address)
            process.kill()


def sweep_after_caller(run: str, address: str) -> None:
    for pause in _PAUSES:
        time.sleep(pause)
        _sweep(run, address)


def _sweep(run: str, address: str | None) -> None:
    with suppress(HarnessError, DockerException, OSError), connect(address) as engine:
        for found in engine.containers(all=True, quiet=True, filters={"label": f"{LABEL}={run}"}):
            with suppress(DockerException):  # it may be removing itself
                engine.remove_container(found["Id"], force=True, v=True)
