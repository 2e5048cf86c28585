"""The Ray backend: each worker or shard belongs to an actor, on a local Ray or on any node of a cluster.

    caller ── sockets ── relay ── Ray ── actor ── socket ── supervisor, or shard

The relay is Ray's driver. It is a process of its own because a driver is ended outright when its cluster goes,
cannot fork, and takes over signals; and because the caller may be using Ray for something else.
"""

from __future__ import annotations

import importlib.util
import socket
import subprocess
import tempfile
import threading
from contextlib import closing
from dataclasses import asdict, replace
from typing import Any

from sandbox.backends.backend import Backend, last_line
from sandbox.backends.link import Link
from sandbox.backends.ray.cluster import clean_up, new_folder
from sandbox.backends.spawning import python_calling
from sandbox.choices import Choices
from sandbox.errors import HarnessError, SettingError, missing_extra
from sandbox.guest import wire
from sandbox.pool import WorkerLost

_GRACE_SECONDS = 60


def open_ray(choices: Choices) -> Backend:
    if importlib.util.find_spec("ray") is None:
        raise missing_extra("ray", "--backend ray")
    relay = _Relay()
    try:
        return replace(relay.backend(choices, relay.open(choices)), close=relay.close)
    except BaseException:
        relay.close()
        raise


class _Relay:
    def __init__(self) -> None:
        self._control = Link()
        self._folder = new_folder()
        self._lock = threading.Lock()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        with self._control.far_end as theirs:
            self._process = subprocess.Popen(
                python_calling(f"{__name__}.relay", "main", self._folder),
                stdin=theirs.fileno(),
                stdout=self._log,
                stderr=self._log,
                cwd="/",
                start_new_session=True,
            )

    def open(self, choices: Choices) -> dict[str, Any]:
        try:
            cluster = self._control.exchange(asdict(choices))
        except EOFError:
            self._log.seek(0)
            raise HarnessError(f"Ray did not start: {last_line(self._log.read())}") from None
        return cluster

    def backend(self, choices: Choices, cluster: dict[str, Any]) -> Backend:
        if "error" in cluster:
            raise (SettingError if cluster["is_setting"] else HarnessError)(cluster["error"])
        return Backend(
            start_worker=lambda: self._connect(worker=asdict(choices)),
            settings={**cluster["settings"], "backend": "ray"},
            capacity=sum(cluster["nodes"]),
            nodes=cluster["nodes"],
            start_shard=lambda cores, packages: self._connect(
                shard={"cores": cores, "packages": list(packages)}
            ),
            equip=self._equip,
        )

    def _equip(self, choices: Choices) -> Backend:
        try:
            with closing(self._connect(survey=True)) as remote:
                return self.backend(choices, remote.exchange(asdict(choices)))
        except WorkerLost as error:
            raise HarnessError(str(error)) from None

    def _connect(self, **purpose: object) -> _Remote:
        link = Link()
        link.near_end.sendall(wire.pack(purpose))
        with link.far_end as theirs, self._lock:
            try:
                socket.send_fds(self._control.near_end, [b"+"], [theirs.fileno()])
            except OSError:
                link.near_end.close()
                raise HarnessError("the Ray cluster is gone") from None
        return _Remote(link)

    def close(self) -> None:
        self._control.hang_up()
        try:
            self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        if self._process.returncode:  # it could not do this itself
            clean_up(self._process.pid, self._folder)
        self._control.near_end.close()
        self._log.close()


class _Remote:
    """A worker or a shard."""

    def __init__(self, link: Link) -> None:
        self._link = link

    def exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            reply = self._link.exchange(request)
        except EOFError:
            raise WorkerLost("the Ray cluster is gone") from None
        if "lost" in reply:
            raise WorkerLost(reply["lost"])
        return reply

    def pass_on(self, frame: bytes) -> bytes:
        try:
            return self._link.pass_on(frame)
        except EOFError:
            raise WorkerLost("the Ray cluster is gone") from None

    def hang_up(self) -> None:
        self._link.hang_up()

    def close(self) -> None:
        self._link.close(_GRACE_SECONDS)
