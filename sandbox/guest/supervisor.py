"""A worker's first process: takes jobs from the host on stdin and answers on stdout, one at a time."""

from __future__ import annotations

import os
import signal
import socket
import sys
from contextlib import suppress
from typing import Any

from . import folder, fork_server, kernel, processes
from .family import HOST, Family, Fault, Lost, Server
from .run import Run
from .wire import Channel


def main(config: dict[str, Any]) -> None:
    if os.getsid(0) != os.getpid():
        os.setsid()
    _reset_signals()
    kernel.prctl(kernel.SET_CHILD_SUBREAPER, 1)
    host = Channel(HOST, 1)
    ours, theirs = socket.socketpair()
    try:
        _make_folders(config)
    except OSError as error:
        host.send({"fault": f"cannot make a work folder: {error}"})
        return
    pid = os.fork()
    if pid == 0:
        # Outside any `try`, because a script leaves through these frames.
        ours.close()
        fork_server.start(config, theirs)
    theirs.close()
    try:
        _Supervisor(config, host, Family(pid, ours)).serve()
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


class _Supervisor:
    def __init__(self, config: dict[str, Any], host: Channel, family: Family) -> None:
        self._config = config
        self._host = host
        self._family = family
        self._tests: dict[str, Any] = {}

    def serve(self) -> None:
        while True:
            self._host.send(self._run(self._host.receive()))

    def _run(self, job: dict[str, Any]) -> dict[str, Any]:
        is_confined = self._config["isolation"] != "none"
        if job["limits"]["processes"] and is_confined and self._family.gate.listener is None:
            return {
                "fault": "this host cannot count child processes (seccomp's listener is taken), so none may start"
            }
        server = self._family.server(job["imports"])
        brief = {**self._brief(server, job["limits"], job["imports"]), "source": job["source"]}
        if job["stdin"] is None:
            self._ready_tester(job)
            brief.update(entry_point=self._tests["entry_point"], wanted=self._tests["wanted"])
            if not self._tests["sealed"]:
                brief["imports"] = job["imports"] + self._tests["imports"]
        return Run(self._family, server, job, self._config["folder"], is_confined).complete(brief)

    def _ready_tester(self, job: dict[str, Any]) -> None:
        """The host sends tests only when they change, and one tester serves for as long as they do not."""
        self._tests = job["tests"] or self._tests
        key = (job["limits"]["memory_bytes"], job["limits"]["file_bytes"])
        if job["tests"] or self._family.tester is None or self._family.tester.key != key:
            server = self._family.server(self._tests["imports"])
            brief = {**self._brief(server, job["limits"], self._tests["imports"]), "tests": self._tests}
            self._family.start_tester(server, brief, key)

    def _brief(self, server: Server, limits: dict[str, Any], imports: list[str]) -> dict[str, Any]:
        return {
            "folder": self._config["folder"],
            "imports": imports,
            "file_bytes": limits["file_bytes"],
            "address_space_bytes": server.mapped_bytes + limits["memory_bytes"],
        }


def _reset_signals() -> None:
    """Ignored and blocked signals are inherited from the caller, and would change what programs do."""
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    for number in signal.valid_signals() - {signal.SIGPIPE, signal.SIGXFSZ}:
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)


def _make_folders(config: dict[str, Any]) -> None:
    if config["isolation"] == "bubblewrap":
        return  # they are mounts, made already
    os.umask(0o022)
    for path in (config["root"], config["folder"], config["libraries"]):
        os.mkdir(path, 0o700)
    for name, target in config["links"].items():
        os.symlink(target, os.path.join(config["libraries"], name))
