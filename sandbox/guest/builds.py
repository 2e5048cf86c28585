"""The supervisor's side of commands: how one is set up, and the steps of a build.

A builder is a worker that runs compilers and never what they make. So it can keep a cache and a warm compiler,
which no program can reach.
"""

from __future__ import annotations

import os
import re
import resource
import time
from contextlib import suppress
from typing import Any

from . import folder, fork_server, kernel, processes, transfer
from .meter import TICK_SECONDS
from .run import Run
from .status import Status
from .wire import Channel, write_all
from .worker_processes import Fault, WorkerProcesses

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_INHERITED = ("HOME", "TMPDIR", "LANG", "TZ", "USER", "LD_LIBRARY_PATH")
# The JVM, V8 and Go reserve far more address space than they use. So the supervisor watches what is resident,
# and the kernel refuses only writable memory far beyond the limit.
_SPARE_BYTES = 2**30
_MAX_CACHE_BYTES = 2**29
_BUILDS_BETWEEN_LOOKS = 50
_PATIENCE_IN_LIMITS = 20


def command_config(config: dict[str, Any], arguments: list[str], limits: dict[str, Any]) -> dict[str, Any]:
    toolchain = config["toolchain"]
    variables = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    variables.update(toolchain["variables"], HOME=config["folder"], TMPDIR=config["folder"])
    variables.update(CACHE=config["cache"] or config["folder"], MEMORY_MB=str(limits["memory_bytes"] >> 20))

    def expanded(text: str) -> str:
        return _VARIABLE.sub(lambda match: variables.get(match[1], match[0]), text)

    variables.update({name: expanded(value) for name, value in toolchain["own_variables"].items()})
    program, *rest = map(expanded, arguments)
    resources = (
        (resource.RLIMIT_FSIZE, limits["file_bytes"]),
        (resource.RLIMIT_DATA, 2 * limits["memory_bytes"] + _SPARE_BYTES),
    )
    return {
        "arguments": [toolchain["programs"].get(program, program), *rest],
        "variables": variables,
        "imports": [],
        "drops_stderr": False,
        "resources": [(kind, kernel.within_hard_limit(kind, limit)) for kind, limit in resources],
    }


class Builder:
    def __init__(self, config: dict[str, Any], children: WorkerProcesses) -> None:
        self._config = config
        self._children = children
        self._prepared: list[dict[str, Any]] = []
        self._compiler: _WarmCompiler | None = None
        self._builds = 0

    def build(self, job: dict[str, Any]) -> dict[str, Any]:
        """The reply has one of its own for each step that ran."""
        preparation = job["preparation"]
        if preparation is not None and preparation not in self._prepared:
            last = self._run_steps(preparation)[-1]
            if last["status"] != Status.PASSED:
                said = (last["stderr"] or last["stdout"]).strip()[-500:]
                raise Fault(f"the toolchain cannot be prepared: {last['status']} {said}")
            self._prepared.append(preparation)
        steps = self._run_steps(job)
        self._builds += 1
        cache = self._config["cache"] if self._builds % _BUILDS_BETWEEN_LOOKS == 0 else None
        is_full = cache is not None and folder.exceeds([cache], _MAX_CACHE_BYTES, ())
        return {**steps[-1], "earlier": steps[:-1], "is_spent": is_full}

    def _run_steps(self, job: dict[str, Any]) -> list[dict[str, Any]]:
        work = self._config["folder"]
        transfer.place(work, job["given"], is_runnable=True)
        replies = []
        for step in job["steps"]:
            replies.append(self._ask_compiler(step) or self._run(step))
            if replies[-1]["status"] != Status.PASSED:
                break
        else:
            files, has_fitted = transfer.fetch_matching(work, job["products"], job["room"])
            replies[-1].update({"files": files} if has_fitted else {"status": Status.FILE_LIMIT})
        self._children.space.reclaim()
        self._children.space.empty()
        return replies

    def _run(self, step: dict[str, Any]) -> dict[str, Any]:
        is_confined = self._config["isolation"] != "none"
        run = Run(self._children, self._children.server(()), {**step, "keeps_files": True}, is_confined)
        return run.complete(command_config(self._config, step["command"], step["limits"]))

    def _ask_compiler(self, step: dict[str, Any]) -> dict[str, Any] | None:
        """None if the step has no warm compiler, or if that gives no plain answer. Its command then decides."""
        if not step["warm"]:
            return None
        child_config = command_config(self._config, step["warm"], step["limits"])
        if self._compiler is not None and self._compiler.child_config != child_config:
            self._dismiss_compiler()
        self._compiler = self._compiler or _WarmCompiler(self._children, child_config)
        _, *arguments = command_config(self._config, step["command"], step["limits"])["arguments"]
        reply = self._compiler.compile(arguments, step["limits"])
        if reply is None:
            self._dismiss_compiler()
        return reply

    def _dismiss_compiler(self) -> None:
        assert self._compiler is not None
        self._compiler.stop()
        self._compiler = None


class _WarmCompiler:
    """It reads a line of arguments with tabs between them, and compiles in its working folder.

    It answers with four bytes of length, a byte that is 0 if it succeeded, and its messages. If it cannot tell,
    it exits.
    """

    def __init__(self, children: WorkerProcesses, child_config: dict[str, Any]) -> None:
        self.child_config = child_config
        self._children = children
        self._pid, self._connection = children.spawn_connected(
            children.server(()), fork_server.COMPILER, child_config
        )
        self._channel = Channel(self._connection.fileno())
        children.gate.compiler = self._pid

    def compile(self, arguments: list[str], limits: dict[str, Any]) -> dict[str, Any] | None:
        self._children.gate.admit(0)
        start = processes.cpu_seconds(self._pid)
        deadline = time.monotonic() + _PATIENCE_IN_LIMITS * limits["wall_seconds"]
        with suppress(EOFError, ConnectionError, ValueError, IndexError):
            write_all(self._channel.descriptor, "\t".join(arguments).encode() + b"\n")
            while not self._children.wait_for(self._channel.descriptor, TICK_SECONDS):
                is_late = processes.cpu_seconds(self._pid) - start > limits["cpu_seconds"]
                is_large = processes.resident_bytes(self._pid) > limits["memory_bytes"]
                if is_late or is_large or time.monotonic() > deadline:
                    return None
            answer = self._channel.receive_frame()
            return {
                "status": Status.RUNTIME_ERROR if answer[4] else Status.PASSED,
                "exit_code": answer[4],
                "cpu_seconds": processes.cpu_seconds(self._pid) - start,
                "stdout": "",
                "stderr": answer[5 : 5 + limits["output_bytes"]].decode("latin-1"),
                "killed": False,
            }
        return None

    def stop(self) -> None:
        processes.kill(self._pid)
        self._children.wait_for_end(self._connection)
        self._children.gate.compiler = None
        self._children.reap_orphans()
