"""The supervisor's handles on the confined processes that outlive a job: fork servers and the tester."""

from __future__ import annotations

import marshal
import os
import select
import socket
import time
from contextlib import suppress
from typing import Any, Sequence

from . import descriptors, fork_server, processes, tester
from .gate import Gate
from .wire import Channel

HOST = 0
# No sample runs during these waits, so only a broken host takes this long.
_PATIENCE_SECONDS = 300


class Fault(Exception):
    """This worker cannot go on, through no fault of a program."""


class Lost(Exception):
    """A process of ours died during a job. The job may be to blame, or not."""


class Server:
    def __init__(self, pid: int, connection: socket.socket) -> None:
        self.pid = pid
        self.connection = connection
        self.mapped_bytes = processes.mapped_bytes(pid)


class Tester:
    def __init__(self, pid: int, connection: socket.socket, key: object) -> None:
        self.pid = pid
        self.connection = connection
        self.channel = Channel(connection.fileno())
        self.key = key


class WorkerProcesses:
    def __init__(self, server_pid: int, connection: socket.socket) -> None:
        label, listeners = descriptors.receive(connection)
        if label != b"+":
            cause = Channel(connection.fileno()).receive() if label else "the fork server died"
            raise Fault(f"cannot confine: {cause}")
        self.gate = Gate(listeners[0] if listeners else None)
        self.gate.servers.add(server_pid)
        self.tester: Tester | None = None
        self._plain = Server(server_pid, connection)
        self._with_numpy: Server | None = None
        self._all_cores = os.sched_getaffinity(0)
        self._core: int | None = None

    def server(self, imports: Sequence[str] = ()) -> Server:
        if not any(name.partition(".")[0] == "numpy" for name in imports):
            return self._plain
        if self._with_numpy is None:
            ours, theirs = socket.socketpair()
            with theirs:
                pid = self.spawn(self._plain, fork_server.NUMPY_SERVER, [theirs.fileno()])
            self.gate.servers.add(pid)
            self.next_number(ours)
            self._with_numpy = Server(pid, ours)
        return self._with_numpy

    def spawn(self, server: Server, role: bytes, files: Sequence[int]) -> int:
        descriptors.send(server.connection, role, files)
        return self.next_number(server.connection)

    def next_number(self, connection: socket.socket) -> int:
        if not self.wait_for(connection.fileno(), _PATIENCE_SECONDS):
            raise Fault("the fork server does not answer")
        data = connection.recv(fork_server.NUMBER.size, socket.MSG_WAITALL)
        if not data:
            raise Lost("the fork server died")
        return int(fork_server.NUMBER.unpack(data)[0])

    def start_tester(self, server: Server, child_config: dict[str, Any], key: object) -> None:
        self.dismiss_tester()
        ours, theirs = socket.socketpair()
        config_file = descriptors.memory_file(marshal.dumps(child_config))
        with theirs:
            pid = self.spawn(server, fork_server.TESTER, [config_file, theirs.fileno()])
        os.close(config_file)
        self.tester = Tester(pid, ours, key)
        self.gate.tester = pid
        with suppress(OSError):
            # So that a program's stream of results does not wake it for each one.
            os.sched_setscheduler(pid, os.SCHED_BATCH, os.sched_param(0))
        self.wait_for_tester()

    def wait_for_tester(self) -> None:
        assert self.tester is not None
        channel = self.tester.channel
        if not self.wait_for(channel.descriptor, _PATIENCE_SECONDS) or channel.receive() != tester.READY:
            raise Fault("the tester does not answer")

    def hand_tests(self, tests: dict[str, Any]) -> None:
        assert self.tester is not None
        file = descriptors.memory_file(marshal.dumps(tests))
        descriptors.send(self.tester.connection, tester.NEW_TESTS, [file])
        os.close(file)

    def keep_to(self, core: int | None) -> None:
        """Our processes take turns, so on one core they hand over faster and share its cache."""
        if core != self._core:
            self._core = core
            for pid in (0, *self.gate.harness):
                with suppress(OSError):
                    os.sched_setaffinity(pid, self._all_cores if core is None else [core])

    def dismiss_tester(self) -> None:
        if self.tester is not None:
            processes.kill(self.tester.pid)
            # The folder is emptied next, so wait until it is dead: its end of the socket then closes.
            while self.wait_for(self.tester.connection.fileno(), _PATIENCE_SECONDS):
                if not _read_some(self.tester.connection):
                    break
            self.tester.connection.close()
            self.tester = self.gate.tester = None

    def wait_for(self, descriptor: int, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not self.poll([descriptor], deadline - time.monotonic()):
            if time.monotonic() >= deadline:
                return False
        return True

    def poll(self, waited: Sequence[int], seconds: float) -> list[int]:
        """Those of `waited` that can be read. Meanwhile answer the gate, and leave if the host hangs up."""
        listener = self.gate.listener
        watched = [HOST, *waited] if listener is None else [HOST, listener, *waited]
        ready = select.select(watched, [], [], max(seconds, 0))[0]
        if HOST in ready:
            raise SystemExit
        if listener in ready:
            ready.remove(listener)
            self.gate.answer()
        return ready


def _read_some(connection: socket.socket) -> bytes:
    try:
        return connection.recv(2**16)
    except ConnectionError:
        return b""
