"""The process backend: a worker on this host."""

from __future__ import annotations

import os
import signal
import socket
import subprocess
import sys
import tempfile
import uuid
from contextlib import suppress
from typing import Any

from sandbox import bootstrap, bubblewrap
from sandbox.guest import folder
from sandbox.guest.wire import Channel
from sandbox.host import Isolation
from sandbox.interpreter import Interpreter
from sandbox.pool import WorkerLost

# What an interpreter or its BLAS may need in order to work at all.
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
_GRACE_SECONDS = 10


class LocalWorker:
    def __init__(self, interpreter: Interpreter, isolation: Isolation) -> None:
        self._root = os.path.join(os.path.realpath(tempfile.gettempdir()), f"codeeval-{uuid.uuid4().hex}")
        config = {
            "isolation": str(isolation),
            "root": self._root,
            "folder": f"{self._root}/work",
            "libraries": f"{self._root}/lib",
            "links": interpreter.links,
            "readable": interpreter.readable,
            "listable": interpreter.listable,
        }
        wrapper = bubblewrap.command(config) if isolation is Isolation.BUBBLEWRAP else []
        self._connection, theirs = socket.socketpair()
        self._connection.settimeout(None)  # the caller may have set a default
        theirs.settimeout(None)
        with theirs:
            self._process = subprocess.Popen(
                [*wrapper, interpreter.executable, "-S", "-c", bootstrap.PROGRAM],
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                stderr=subprocess.PIPE,
                cwd="/",
                env={
                    **bootstrap.ENVIRONMENT,
                    **{name: os.environ[name] for name in _INHERITED if name in os.environ},
                },
                start_new_session=True,
            )
        self._channel = Channel(self._connection.fileno())
        with suppress(ConnectionError):  # the first job finds out why
            is_ours = interpreter.executable == sys.executable
            self._connection.sendall(bootstrap.first_message(config, is_this_interpreter=is_ours))

    def exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            with suppress(EOFError):  # it may have said why before it left
                self._channel.send(request)
            return dict(self._channel.receive())
        except EOFError:
            raise WorkerLost(self.close() or "the worker died") from None

    def hang_up(self) -> None:
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_WR)

    def close(self) -> str:
        """Returns the worker's last words."""
        errors = self._process.stderr
        if errors is None or errors.closed:
            return ""
        self.hang_up()
        self._connection.settimeout(_GRACE_SECONDS)
        with suppress(OSError):
            while self._connection.recv(2**16):
                pass
        # Before the wait, while the pid is still ours.
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._connection.close()
        folder.remove(self._root)
        with errors:
            os.set_blocking(errors.fileno(), False)
            return (errors.read() or b"").decode(errors="replace").strip().rpartition("\n")[2]
