"""A worker's first process: takes jobs from the host on stdin and answers on stdout, one at a time."""

from __future__ import annotations

import os
import resource
import socket
import sys
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, Iterator, NoReturn

from . import descriptors, folder, kernel, lifeline, processes
from .layers import HELD
from .preloaded import PRELOADED
from .run import Run
from .wire import Channel
from .worker_processes import HOST, Fault, Lost, Server, WorkerProcesses

_STREAMS = (0, 1, 2)


def supervise(config: dict[str, Any], server_pid: int, server: socket.socket) -> NoReturn:
    host = Channel(HOST, 1)
    try:
        lifeline.hold()
        kernel.adopt_orphans()
        _Supervisor(config, host, WorkerProcesses(server_pid, server, config)).serve()
    except (Lost, EOFError, ConnectionError) as error:
        print(str(error) or "a process of the worker died", file=sys.stderr)
    except Exception as error:
        with suppress(EOFError):
            host.send({"fault": str(error) if isinstance(error, (Fault, OSError)) else repr(error)})
    finally:
        processes.kill_session_members(excluding=())
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        folder.remove(config["root"])
        sys.stderr.flush()
        os._exit(0)


@contextmanager
def _streams_put_away() -> Iterator[None]:
    """Keep the host's pipes inside a socket, where no process holds them, until all others are dead."""
    sender, keeper = socket.socketpair()
    descriptors.send(sender, b"+", _STREAMS)
    for stream in _STREAMS:
        os.dup2(sender.fileno(), stream)
    try:
        yield
    finally:
        processes.kill_session_members(excluding=())
        for stream, kept in zip(_STREAMS, descriptors.receive(keeper)[1]):
            os.dup2(kept, stream)


class _Supervisor:
    def __init__(self, config: dict[str, Any], host: Channel, children: WorkerProcesses) -> None:
        self._config = config
        self._host = host
        self._children = children
        self._tests: dict[str, Any] = {}
        self._tester_is_clean = False
        # gVisor lets any process open another's files and pipes through /proc, though not its sockets.
        self._is_exposed = config["isolation"] == "container"

    def serve(self) -> None:
        while True:
            job = self._host.receive()
            with _streams_put_away() if self._is_exposed else nullcontext():
                reply = self._run(job)
            self._host.send(reply)

    def _run(self, job: dict[str, Any]) -> dict[str, Any]:
        is_confined = self._config["isolation"] != "none"
        if job["limits"]["processes"] and is_confined and self._children.gate.listener is None:
            return {
                "fault": "this host cannot count child processes (seccomp's listener is taken), so none may start"
            }
        self._children.keep_to(job["core"])
        imports, tests = job["imports"], {}
        if job["stdin"] is None:  # a script has input; any other program has tests
            self._ready_tester(job)
            tests = {
                name: self._tests[name] for name in ("entry_point", "wanted", "shared_classes", "module")
            }
            imports = imports if self._tests["sealed"] else imports + self._tests["imports"]
        server = self._children.server(imports)
        child_config = {
            **self._child_config(server, job["limits"], imports),
            **tests,
            "source": job["source"],
        }
        reply = Run(self._children, server, job, self._config["folder"], is_confined).complete(child_config)
        if self._children.space.has_ports_in_use():
            reply["is_spent"] = True
        return reply

    def _ready_tester(self, job: dict[str, Any]) -> None:
        """The host sends tests only when they change. A tester serves again only after tests that leave no trace."""
        was_clean = self._tester_is_clean
        self._tests = job["tests"] or self._tests
        self._tester_is_clean = self._tests["is_harmless"] or not self._tests["sealed"]
        key = (job["limits"]["memory_bytes"], job["limits"]["file_bytes"])
        tester = self._children.tester
        if tester is None or tester.key != key or not (was_clean and self._tester_is_clean):
            imports = self._tests["imports"] if self._tests["sealed"] else []
            server = self._children.server(imports)
            self._children.start_tester(server, self._child_config(server, job["limits"], imports), key)
        elif not job["tests"]:
            return
        self._children.hand_tests(self._tests)
        if self._is_exposed:
            self._children.wait_for_tester()  # to close their file before there is a program

    def _child_config(self, server: Server, limits: dict[str, Any], imports: list[str]) -> dict[str, Any]:
        resources = (
            (resource.RLIMIT_FSIZE, limits["file_bytes"]),
            (resource.RLIMIT_AS, server.mapped_bytes + limits["memory_bytes"]),
        )
        return {
            "folder": self._config["folder"],
            "is_exposed": self._is_exposed,
            "imports": [name for name in imports if name not in PRELOADED and not name.endswith(HELD)],
            "resources": [(kind, kernel.within_hard_limit(kind, limit)) for kind, limit in resources],
        }
