"""The Ray backend: each worker belongs to an actor, on a local Ray or on any node of a cluster.

    caller ── sockets ── relay ── Ray ── actor ── socket ── supervisor

The relay is Ray's driver. It is a process of its own because a driver is ended outright when its cluster goes,
cannot fork, and takes over signals; and because the caller may be using Ray for something else.
"""

from __future__ import annotations

import importlib.util
import socket
import subprocess
import tempfile
import threading
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from sandbox.backends.backend import Backend
from sandbox.backends.ray.cluster import clean_up, new_folder
from sandbox.backends.spawning import python_calling
from sandbox.choices import Choices
from sandbox.errors import HarnessError, SettingError, missing_extra
from sandbox.guest.wire import Channel
from sandbox.pool import WorkerLost

_GRACE_SECONDS = 60


def open_ray(choices: Choices) -> Backend:
    if importlib.util.find_spec("ray") is None:
        raise missing_extra("ray", "--backend ray")
    relay = _Relay()
    try:
        cluster = relay.open(choices)
    except BaseException:
        relay.close()
        raise
    return Backend(
        start_worker=relay.start_worker,
        settings={**cluster["settings"], "backend": "ray"},
        capacity=cluster["cores"],
        close=relay.close,
    )


class _Relay:
    def __init__(self) -> None:
        self._control, theirs = _socket_pair()
        self._folder = new_folder()
        self._lock = threading.Lock()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        with theirs:
            self._process = subprocess.Popen(
                python_calling(f"{__name__}.relay", "main", self._folder),
                stdin=theirs.fileno(),
                stdout=self._log,
                stderr=self._log,
                cwd="/",
                start_new_session=True,
            )

    def open(self, choices: Choices) -> dict[str, Any]:
        channel = Channel(self._control.fileno())
        try:
            channel.send(asdict(choices))
            cluster = dict(channel.receive())
        except EOFError:
            self._log.seek(0)
            last_words = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise HarnessError(f"Ray did not start: {last_words}") from None
        if "error" in cluster:
            raise (SettingError if cluster["is_setting"] else HarnessError)(cluster["error"])
        return cluster

    def start_worker(self) -> _RayWorker:
        ours, theirs = _socket_pair()
        with theirs, self._lock:
            try:
                socket.send_fds(self._control, [b"+"], [theirs.fileno()])
            except OSError:
                ours.close()
                raise HarnessError("the Ray cluster is gone") from None
        return _RayWorker(ours)

    def close(self) -> None:
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)
        try:
            self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        if self._process.returncode:  # it could not do this itself
            clean_up(self._process.pid, self._folder)
        self._control.close()
        self._log.close()


class _RayWorker:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._channel = Channel(connection.fileno())

    def exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            with suppress(EOFError):  # it may have said why before it left
                self._channel.send(request)
            reply = dict(self._channel.receive())
        except EOFError:
            raise WorkerLost("the Ray cluster is gone") from None
        if "lost" in reply:
            raise WorkerLost(reply["lost"])
        return reply

    def hang_up(self) -> None:
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        self.hang_up()
        with suppress(OSError), self._connection:
            self._connection.settimeout(_GRACE_SECONDS)
            while self._connection.recv(2**16):
                pass


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    pair = socket.socketpair()
    for end in pair:
        end.settimeout(None)  # the caller may have set a default
    return pair
