"""The supervisor's handles on the confined processes that outlive a job: fork servers and the tester."""

from __future__ import annotations

import marshal
import os
import select
import socket
import time
from contextlib import suppress
from typing import Any, Sequence, Tuple

from . import descriptors, fork_server, processes, tester
from .gate import Gate
from .layers import LAYERS, layers_for
from .space import Space
from .wire import Channel

HOST = 0
# No sample runs during these waits, so only a broken host takes this long.
_PATIENCE_SECONDS = 300
# Besides the first. Each shares most of its memory with the one that it was forked from.
_MAX_SERVERS = 12


class Fault(Exception):
    """This worker cannot go on, through no fault of a program."""


class Lost(Exception):
    """A process of ours died during a job. The job may be to blame, or not."""


# The modules that each server adds to the one that it was forked from, from the lowest.
_Stack = Tuple[Tuple[str, ...], ...]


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
    def __init__(self, server_pid: int, connection: socket.socket, config: dict[str, Any]) -> None:
        label, listeners = descriptors.receive(connection)
        if label != b"+":
            cause = Channel(connection.fileno()).receive() if label else "the fork server died"
            raise Fault(f"cannot confine: {cause}")
        self.gate = Gate(listeners[0] if listeners else None, config["folder"])
        self.space = Space(config)
        self.gate.servers.add(server_pid)
        self.tester: Tester | None = None
        self._plain = Server(server_pid, connection)
        self._installed = config["links"]
        self._warm: dict[_Stack, Server] = {}
        self._unfit: set[_Stack] = set()
        self._case_server: Server | None = None
        self._case_config: dict[str, Any] | None = None
        self._all_cores = os.sched_getaffinity(0)
        self._core: int | None = None

    def server(self, imports: Sequence[str], for_preamble: Sequence[str] = ()) -> Server:
        """The one that has loaded a preamble's modules, and the heavy libraries among `imports`.

        Starting it empties the work folder.
        """
        if not imports and not for_preamble:
            return self._plain
        layers = [LAYERS[place].modules for place in layers_for([*imports, *for_preamble], self._installed)]
        return self._server_with((*layers, tuple(for_preamble)) if for_preamble else tuple(layers))

    def case_server(self, below: Server, child_config: dict[str, Any], seconds: float) -> Server | None:
        """The one that holds this script. None if it cannot be loaded ahead in that time."""
        if child_config != self._case_config:
            if self._case_server is not None:
                self._stop_server(self._case_server)
            self._case_server = self._start_server(below, fork_server.CASE_SERVER, child_config, seconds)
            self._case_config = child_config
        return self._case_server

    def reap_orphans(self) -> None:
        """They all pass to the first server, which may get no other request for a long time."""
        descriptors.send(self._plain.connection, fork_server.REAP, [])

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
        pid, ours = self.spawn_connected(server, fork_server.TESTER, child_config)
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

    def spawn_connected(
        self, server: Server, role: bytes, child_config: dict[str, Any]
    ) -> tuple[int, socket.socket]:
        ours, theirs = socket.socketpair()
        config_file = descriptors.memory_file(marshal.dumps(child_config))
        with theirs:
            pid = self.spawn(server, role, [config_file, theirs.fileno()])
        os.close(config_file)
        return pid, ours

    def _server_with(self, layers: _Stack) -> Server:
        if not layers:
            return self._plain
        server = self._warm.pop(layers, None)
        if server is None:
            below = self._server_with(layers[:-1])
            if layers not in self._unfit:
                server = self._start_server(below, fork_server.SERVER, {"imports": layers[-1]})
            if server is None:
                self._unfit.add(layers)
                return below
        self._warm[layers] = server  # at the end, so that the first is the one that has been idle longest
        if len(self._warm) > _MAX_SERVERS:
            self._stop_server(self._warm.pop(next(iter(self._warm))))
        return server

    def _start_server(
        self, below: Server, role: bytes, child_config: dict[str, Any], seconds: float | None = None
    ) -> Server | None:
        self.gate.admit(0)  # an import may try to run a tool, and must fare the same after any job
        pid, ours = self.spawn_connected(below, role, child_config)
        is_fit = False
        with suppress(Lost):
            if seconds is None or self.wait_for(ours.fileno(), seconds):
                is_fit = self.next_number(ours) == fork_server.FIT
        if not is_fit:
            processes.kill(pid)
            self.wait_for_end(ours)
        self.space.empty()  # of caches, such as matplotlib's list of fonts, which is in memory by now
        if not is_fit:
            return None
        self.gate.servers.add(pid)
        return Server(pid, ours)

    def _stop_server(self, server: Server) -> None:
        server.connection.shutdown(socket.SHUT_WR)
        self.wait_for_end(server.connection)
        self.gate.servers.remove(server.pid)
        self.reap_orphans()

    def wait_for_end(self, connection: socket.socket) -> None:
        """Of the process at the other end."""
        while self.wait_for(connection.fileno(), _PATIENCE_SECONDS) and _read_some(connection):
            pass
        connection.close()

    def dismiss_tester(self) -> None:
        if self.tester is not None:
            processes.kill(self.tester.pid)
            self.wait_for_end(self.tester.connection)  # since the folder is emptied next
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
