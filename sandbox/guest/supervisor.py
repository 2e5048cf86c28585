"""A worker's first process: takes jobs from the host on stdin and answers on stdout, one at a time."""

from __future__ import annotations

import hashlib
import os
import resource
import socket
import sys
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, Iterator, NoReturn

from . import descriptors, folder, kernel, lifeline, processes
from .builds import Builder, command_config
from .layers import HELD
from .preloaded import PRELOADED
from .run import Run
from .status import Status
from .wire import Channel
from .worker_processes import HOST, Fault, Lost, Server, WorkerProcesses

_STREAMS = (0, 1, 2)
_ALWAYS_LOADED = PRELOADED | {"sys"}
# A case server gets this much more than one case does, to import the script's libraries.
_IMPORT_SECONDS = 60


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
        self._builder = Builder(config, children)
        self._is_confined = config["isolation"] != "none"
        # What the host has sent, and will not send again.
        self._held_tests: dict[int, dict[str, Any]] = {}
        self._held_cases: dict[int, dict[str, Any]] = {}
        self._tests: dict[str, Any] = {}
        self._tester_is_clean = False
        # gVisor lets any process open another's files and pipes through /proc, though not its sockets.
        self._is_exposed = config["isolation"] == "container"

    def serve(self) -> None:
        while True:
            job = self._host.receive()
            if not self._holds_all_for(job):
                self._host.send({"has_forgotten": True})
                continue
            with _streams_put_away() if self._is_exposed else nullcontext():
                reply = self._run(job)
            self._host.send(reply)

    def _run(self, job: dict[str, Any]) -> dict[str, Any]:
        if job["limits"]["processes"] and self._is_confined and self._children.gate.listener is None:
            return {
                "fault": "this host cannot count child processes (seccomp's listener is taken, or Linux is older "
                "than 5.5), so none may start"
            }
        self._children.keep_to(job["core"])
        if "steps" in job:
            return self._builder.build(job)
        if "command" in job:
            return self._run_command(job)
        imports, own = job["imports"], {"drops_stderr": "cases" in job}
        if "tests" in job:
            self._ready_tester(job)
            own = {name: self._tests[name] for name in ("entry_point", "wanted", "shared_classes", "module")}
            imports = imports if self._tests["sealed"] else imports + self._tests["imports"]
        server = self._children.server(imports, job["preamble_imports"])
        child_config = {
            **self._child_config(server, job["limits"], imports),
            **own,
            "preamble": job["preamble"],
            "source": job["source"],
        }
        if "cases" in job:
            seconds = job["limits"]["wall_seconds"] + _IMPORT_SECONDS * bool(child_config["imports"])
            loaded = self._children.case_server(server, child_config, seconds)
            reply = self._run_cases(job, loaded or server, None if loaded else child_config)
        else:
            reply = Run(self._children, server, job, self._is_confined).complete(child_config)
        if self._children.space.has_ports_in_use():
            reply["is_spent"] = True
        return reply

    def _run_command(self, job: dict[str, Any]) -> dict[str, Any]:
        server, child_config = (
            self._children.server(()),
            command_config(self._config, job["command"], job["limits"]),
        )
        if "cases" in job:
            return self._run_cases(job, server, {**child_config, "drops_stderr": True})
        return Run(self._children, server, job, self._is_confined).complete(child_config)

    def _holds_all_for(self, job: dict[str, Any]) -> bool:
        """Takes in what came with the job. The rest is missing only if this process has replaced another."""
        if "tests" in job:
            place, tests = job["tests"]
            if tests is not None:
                self._held_tests[place] = tests
            return place in self._held_tests
        if "cases" in job:
            if job["cases"]["are_new"]:
                self._held_cases.clear()
            self._held_cases.update(job["cases"]["sent"])
            return all(number in self._held_cases for number in range(*job["cases"]["range"]))
        return True

    def _run_cases(
        self, job: dict[str, Any], server: Server, child_config: dict[str, Any] | None
    ) -> dict[str, Any]:
        """Goes on for as long as the script prints what is known to be right. The host judges anything else."""
        limits, spent = job["limits"], 0.0
        for number in range(*job["cases"]["range"]):
            case = self._held_cases[number]
            one = {
                **job,
                "stdin": case["stdin"],
                "limits": {**limits, "output_bytes": max(limits["output_bytes"], case["room"])},
            }
            reply = Run(self._children, server, one, self._is_confined).complete(child_config)
            spent += reply["cpu_seconds"]
            printed = reply["stdout"].encode("latin-1").rstrip()
            if reply["status"] != Status.PASSED or hashlib.sha256(printed).hexdigest() not in case["right"]:
                return {**reply, "cpu_seconds": spent, "results": [number, False]}
        return {**reply, "cpu_seconds": spent, "results": [number, True], "stdout": ""}

    def _ready_tester(self, job: dict[str, Any]) -> None:
        """A tester serves again only after tests that leave no trace."""
        was_clean, earlier = self._tester_is_clean, self._tests
        self._tests = self._held_tests[job["tests"][0]]
        self._tester_is_clean = self._tests["is_harmless"] or not self._tests["sealed"]
        key = (job["limits"]["memory_bytes"], job["limits"]["file_bytes"])
        tester = self._children.tester
        if tester is None or tester.key != key or not (was_clean and self._tester_is_clean):
            imports = self._tests["imports"] if self._tests["sealed"] else []
            server = self._children.server(imports)
            self._children.start_tester(server, self._child_config(server, job["limits"], imports), key)
        elif self._tests is earlier:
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
            "imports": [
                name
                for name in imports
                if name.partition(".")[0] not in _ALWAYS_LOADED and not name.endswith(HELD)
            ],
            "resources": [(kind, kernel.within_hard_limit(kind, limit)) for kind, limit in resources],
        }
