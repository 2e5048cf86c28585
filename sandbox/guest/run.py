"""One program from its fork to its empty folder, as the supervisor sees it."""

from __future__ import annotations

import _socket
import marshal
import os
import signal
from typing import Any

from . import descriptors, failures, folder, fork_server, link, processes, tester, transfer, wire
from .meter import Meter
from .status import SLOW_CALL, Status
from .worker_processes import Fault, Server, WorkerProcesses

_READ_BYTES = 2**16
_MAX_REPORT_BYTES = 2**14
# How long a tester gets to name the call during which its program was stopped.
_REPORT_SECONDS = 0.5


class Run:
    def __init__(self, children: WorkerProcesses, server: Server, job: dict[str, Any], confined: bool):
        self._children = children
        self._server = server
        self._job = job
        self._limits = job["limits"]
        self._folder = children.space.folder
        self._is_command = "command" in job
        self._is_ungated = not confined
        # Dead processes that no server has reaped yet. Their time is not this program's.
        self._earlier = processes.session_members(()) if self._limits["processes"] or not confined else []
        self._tester = children.tester if "tests" in job else None
        self._outputs: dict[int, bytearray] = {}
        self._open_outputs: list[int] = []
        self._output_bytes = 0
        self._ready: _socket.socket | None = None
        self._exit_code: int | None = None
        self._tester_report: dict[str, Any] | None = None

    def complete(self, child_config: dict[str, Any] | None) -> dict[str, Any]:
        """A case server's child needs no config. An exception ends the worker, so nothing is tidied up after one."""
        files = self._job.get("files")
        if files:
            transfer.place(self._folder, files["given"], is_runnable=self._is_command)
        self._start(child_config)
        limit = self._watch()
        self._stop()
        has_written = self._children.space.reclaim()
        limit = limit or self._limit_passed_at_the_end(has_written)
        if files:
            fetched, has_fitted = transfer.fetch(self._folder, files["wanted"], files["room"])
            result = {**self._result(limit or (None if has_fitted else Status.FILE_LIMIT)), "files": fetched}
        else:
            result = self._result(limit)
        for descriptor in self._outputs:
            os.close(descriptor)
        if self._ready is not None:
            self._ready.close()
        self._channel.close()
        if has_written and not self._job.get("keeps_files"):
            self._children.space.empty()
        if self._children.gate.started or self._is_ungated:
            self._children.reap_orphans()
        if result["status"] != Status.PASSED and folder.disk_is_full(self._folder):
            raise Fault(f"the disk that holds {self._folder} is full")
        return result

    def _start(self, child_config: dict[str, Any] | None) -> None:
        self._channel, their_channel = _socket.socketpair()
        given = [their_channel.detach()]
        if self._tester is None:
            given.append(descriptors.memory_file(self._job["stdin"].encode("latin-1"), read_only=True))
        given.append(self._new_output())
        role = fork_server.CASE
        if child_config is not None:
            role = fork_server.SCRIPT if self._tester is None else fork_server.PROGRAM
            role = fork_server.COMMAND if self._is_command else role
            given.insert(0, descriptors.memory_file(marshal.dumps(child_config)))
            if self._tester is None:
                given.append(
                    os.open(os.devnull, os.O_WRONLY) if child_config["drops_stderr"] else self._new_output()
                )
            if child_config["imports"]:
                self._ready, theirs = _socket.socketpair()
                given.append(theirs.detach())
        self._children.gate.admit(self._limits["processes"], at_once=self._is_command)
        self._pid = self._children.spawn(self._server, role, given)
        for descriptor in given:
            os.close(descriptor)
        tester_pid = None if self._tester is None else self._tester.pid
        self._meter = Meter(self._pid, tester_pid, self._ready, self._limits)
        if self._tester is not None:
            descriptors.send(self._tester.connection, tester.NEW_PROGRAM, [self._channel.fileno()])
            self._channel.close()

    def _new_output(self) -> int:
        output, written = os.pipe()
        self._outputs[output] = bytearray()
        self._open_outputs.append(output)
        return written

    def _watch(self) -> Status | None:
        """Wait for the end, or for a limit, which is returned."""
        exits = self._server.connection.fileno()
        while not self._has_ended():
            waited = list(self._open_outputs)
            if self._exit_code is None:
                waited.append(exits)
            if self._tester is not None and self._tester_report is None:
                waited.append(self._tester.channel.descriptor)
            for descriptor in self._children.poll(waited, self._meter.until_tick()):
                if descriptor in self._outputs:
                    self._read_output(descriptor)
                elif descriptor == exits:
                    self._exit_code = self._children.next_number(self._server.connection)
                    self._meter.read(self._offspring())
                    self._kill_offspring()
                else:
                    self._hear_tester()
            if self._output_bytes > self._limits["output_bytes"]:
                return Status.OUTPUT_LIMIT
            if self._meter.until_tick() <= 0 and not self._has_ended():
                offspring = self._offspring()
                self._meter.tick(offspring)
                if self._meter.is_over:
                    return Status.TIMEOUT
                everyone = [self._pid, *(offspring or ())]
                if self._children.space.exceeds(self._limits["file_bytes"], everyone):
                    return Status.FILE_LIMIT
                if (
                    self._is_command
                    and sum(map(processes.resident_bytes, everyone)) > self._limits["memory_bytes"]
                ):
                    return Status.MEMORY_LIMIT
        return None

    def _has_ended(self) -> bool:
        if self._tester is not None and self._tester_report is None:
            return False
        return self._exit_code is not None or (
            self._tester_report is not None and not self._tester_report.get("gone")
        )

    def _stop(self) -> None:
        if self._exit_code is None:
            # Read before the kill, since giving back memory takes time that is not the program's.
            self._meter.read(self._offspring())
            processes.kill(self._pid)
            self._children.next_number(self._server.connection)
            self._kill_offspring()
        if self._tester is not None:
            while self._tester_report is None and self._children.wait_for(
                self._tester.channel.descriptor, _REPORT_SECONDS
            ):
                self._hear_tester()
            if self._tester_report is None or self._tester_report["status"] == Status.MEMORY_LIMIT:
                self._children.dismiss_tester()
        while self._open_outputs and self._output_bytes <= self._limits["output_bytes"]:
            ready = self._children.poll(self._open_outputs, 0)
            if not ready:
                break
            for descriptor in ready:
                self._read_output(descriptor)

    def _limit_passed_at_the_end(self, has_written: bool) -> Status | None:
        """The verdict must not depend on whether a tick came before the end."""
        if self._meter.is_over:
            return Status.TIMEOUT
        if self._output_bytes > self._limits["output_bytes"]:
            return Status.OUTPUT_LIMIT
        is_over = has_written and self._children.space.exceeds(self._limits["file_bytes"])
        return Status.FILE_LIMIT if is_over else None

    def _result(self, limit: Status | None) -> dict[str, Any]:
        result = self._script_result() if self._tester is None else self._tester_report or {}
        if limit is not None:
            message = SLOW_CALL if limit is Status.TIMEOUT and self._meter.is_call_over else ""
            result.update(status=limit, exception=None, message=message, missing_module=None)
        elif result.get("gone"):
            result.update(self._ending(Status.EARLY_EXIT))
        if result["status"] == Status.RUNTIME_ERROR and self._children.gate.refused:
            result["status"] = Status.PROCESS_LIMIT
        # We send this signal only after the end is known. The kernel sends it when the host runs out of memory.
        result["killed"] = limit is None and self._exit_code == -signal.SIGKILL
        ended_by_itself = limit is None and (self._tester is None or result.get("gone"))
        exit_code = self._exit_code if ended_by_itself else None
        return {**result, "exit_code": exit_code, "cpu_seconds": self._meter.cpu_seconds}

    def _script_result(self) -> dict[str, Any]:
        outputs = (output.decode("latin-1") for output in self._outputs.values())
        result: dict[str, Any] = dict(zip(("stdout", "stderr"), outputs), status=Status.PASSED)
        if self._exit_code:
            try:
                report = self._channel.recv(_MAX_REPORT_BYTES, _socket.MSG_DONTWAIT)
                result.update(failures.claimed(wire.unpack(report))._asdict())
            except Exception:
                result.update(self._ending(Status.RUNTIME_ERROR))
        return result

    def _ending(self, on_exit: Status) -> dict[str, Any]:
        code = self._exit_code or 0
        if code < 0:
            return {
                "status": Status.CRASHED,
                "message": f"killed by signal {-code} ({signal.strsignal(-code)})",
            }
        return {"status": on_exit, "message": f"exited with code {code}"}

    def _hear_tester(self) -> None:
        assert self._tester is not None
        while True:
            message = self._tester.channel.receive()
            if isinstance(message, dict):
                self._tester_report = message
            elif message[0] == link.CREDIT:
                self._meter.credit(message[1])
            else:
                self._meter.read(self._offspring())
                self._meter.limit_call(message[1])
            if not self._tester.channel.has_unread:
                return

    def _read_output(self, descriptor: int) -> None:
        data = os.read(descriptor, _READ_BYTES)
        if not data:
            self._open_outputs.remove(descriptor)
        elif self._tester is None:
            self._outputs[descriptor] += data[: max(self._limits["output_bytes"] - self._output_bytes, 0)]
        self._output_bytes += len(data)

    def _offspring(self) -> list[int] | None:
        gate = self._children.gate
        if not gate.started and not self._is_ungated:
            return None
        return processes.session_members(excluding={self._pid, *gate.harness, *self._earlier})

    def _kill_offspring(self) -> None:
        if self._children.gate.started or self._is_ungated:
            processes.kill_session_members(excluding=self._children.gate.harness)
