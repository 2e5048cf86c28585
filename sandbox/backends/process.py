"""The process backend: a worker on this host."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
import uuid
from contextlib import ExitStack, suppress
from typing import Any

from sandbox import bootstrap, bubblewrap
from sandbox.backends.backend import Backend, announce, last_line
from sandbox.backends.link import Link
from sandbox.choices import Choices, Isolation
from sandbox.guest import folder
from sandbox.host import low_limits, usable_cores
from sandbox.interpreter import Interpreter, find_interpreter
from sandbox.pool import WorkerLost

_GRACE_SECONDS = 10


def open_process(choices: Choices, isolation: Isolation) -> Backend:
    if low := low_limits():
        announce(f"This shell's limits may stop workers or fail programs that are right: {low}.")
    interpreter = find_interpreter(choices.python or choices.needs.python, choices.packages, choices.needs)
    return Backend(
        start_worker=lambda: LocalWorker(interpreter, isolation),
        settings={**interpreter.settings(isolation), "backend": "process"},
        capacity=usable_cores(),
        cores=choices.cores or sorted(os.sched_getaffinity(0)),
    )


class LocalWorker:
    def __init__(
        self, interpreter: Interpreter, isolation: Isolation, *, as_grandchild: bool = False
    ) -> None:
        """A grandchild can still clean up after a caller that kills its children as it goes."""
        # Letters and digits alone, since some tests split their own folder's path at other signs.
        self._root = os.path.join(os.path.realpath(tempfile.gettempdir()), f"codeeval{uuid.uuid4().hex}")
        is_wrapped = isolation is Isolation.BUBBLEWRAP
        config = interpreter.worker_config(isolation, self._root, is_enclosed=is_wrapped)
        config["as_grandchild"] = as_grandchild
        self._link = Link()
        with self._link.far_end as theirs, ExitStack() as stack:
            wrapper, files = stack.enter_context(bubblewrap.command(config)) if is_wrapped else ([], [])
            self._process = subprocess.Popen(
                [*wrapper, interpreter.executable, "-S", "-c", bootstrap.PROGRAM],
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                stderr=subprocess.PIPE,
                pass_fds=files,
                cwd="/",
                env={
                    **bootstrap.ENVIRONMENT,
                    **{name: os.environ[name] for name in bootstrap.INHERITED if name in os.environ},
                },
                start_new_session=True,
            )
        with suppress(ConnectionError):  # the first job finds out why
            is_ours = interpreter.executable == sys.executable
            self._link.near_end.sendall(bootstrap.first_message(config, is_this_interpreter=is_ours))

    def exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            return self._link.exchange(request)
        except EOFError:
            raise WorkerLost(self.close() or "the worker died") from None

    def hang_up(self) -> None:
        self._link.hang_up()

    def close(self) -> str:
        """Returns the last line of the worker's stderr."""
        errors = self._process.stderr
        if errors is None or errors.closed:
            return ""
        self._link.close(_GRACE_SECONDS)
        # Before the wait, while the pid is still ours.
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        folder.remove(self._root)
        with errors:
            os.set_blocking(errors.fileno(), False)
            return last_line(errors.read() or b"")
