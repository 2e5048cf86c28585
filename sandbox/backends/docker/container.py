"""One locked-down container, and the streams of its process."""

from __future__ import annotations

import socket
import struct
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import docker
from docker.errors import APIError, DockerException
from docker.types import LogConfig

from sandbox.backends.backend import last_line
from sandbox.backends.docker.janitor import LABEL

NOBODY = 65534

# The engine sends both outputs down one connection, in pieces that each say which it is and how long.
_PIECE = struct.Struct(">BxxxI")
_STDERR = 2
_READ_BYTES = 2**16
_KEPT_STDERR_BYTES = 2**12


@dataclass(frozen=True, slots=True)
class Image:
    name: str
    id: str
    """What containers are made from, so that a tag that moves cannot change a run half-way."""
    volumes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Site:
    """What all the containers of one sandbox have in common."""

    engine: docker.APIClient
    image: Image
    runtime: str | None
    run: str


class Container:
    """It removes itself once its process ends, and that reads the end of its input once we are gone."""

    def __init__(
        self,
        site: Site,
        command: Sequence[str],
        *,
        memory_bytes: int,
        tasks: int,
        tmpfs: Mapping[str, str],
        host_name: str | None = None,
    ) -> None:
        engine = self._engine = site.engine
        self._socket: Any = None
        self._unread, self._stdout, self._stderr = bytearray(), bytearray(), b""
        self._id = engine.create_container(
            site.image.id,
            entrypoint=list(command),
            user=f"{NOBODY}:{NOBODY}",
            working_dir="/",
            hostname=host_name,
            stdin_open=True,
            labels={LABEL: site.run},
            healthcheck={"test": ["NONE"]},
            use_config_proxy=False,  # a proxy's address may hold a password
            host_config=engine.create_host_config(
                auto_remove=True,
                runtime=site.runtime,
                network_mode="none",
                ipc_mode="none",
                read_only=True,
                tmpfs=dict(tmpfs),
                cap_drop=["ALL"],
                security_opt=["no-new-privileges"],
                mem_limit=memory_bytes,
                memswap_limit=memory_bytes,
                pids_limit=tasks,
                # Another first process would hold our pipes where a program could open them.
                init=False,
                # Otherwise the engine keeps every reply on its disk.
                log_config=LogConfig(type="none"),
            ),
        )["Id"]
        try:
            self._attach()
            engine.start(self._id)
        except BaseException:
            self.remove()
            raise

    @property
    def last_words(self) -> str:
        return last_line(self._stderr)

    def write(self, data: bytes) -> None:
        with suppress(OSError):  # the next read finds out why
            self._socket.sendall(data)

    def read(self, size: int) -> bytes:
        """That many bytes of its standard output. Raises EOFError."""
        while len(self._stdout) < size:
            self._receive()
        data = bytes(self._stdout[:size])
        del self._stdout[:size]
        return data

    def read_to_end(self) -> bytes:
        with suppress(EOFError):
            while True:
                self._receive()
        return self.read(len(self._stdout))

    def hang_up(self) -> None:
        with suppress(OSError, AttributeError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def remove(self) -> None:
        """Returns once it is gone. If the engine cannot be reached, hanging up is all that can be done."""
        self.hang_up()
        with suppress(DockerException, OSError):
            try:
                self._engine.remove_container(self._id, force=True, v=True)
            except APIError:  # it is removing itself
                self._engine.wait(self._id, timeout=self._engine.timeout, condition="removed")
        if self._socket is not None:
            self._stream.close()
            self._socket.close()

    def _attach(self) -> None:
        self._stream = self._engine.attach_socket(
            self._id, params={"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
        )
        self._socket = self._stream._sock if isinstance(self._stream, socket.SocketIO) else self._stream  # type: ignore[attr-defined]
        self._socket.settimeout(None)
        with suppress(OSError, AttributeError, NotImplementedError):  # not every transport is a socket
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)

    def _receive(self) -> None:
        try:
            data = self._socket.recv(_READ_BYTES)
        except Exception:  # a named pipe and SSH have errors of their own
            raise EOFError from None
        if not data:
            raise EOFError
        self._unread += data
        while len(self._unread) >= _PIECE.size:
            stream, size = _PIECE.unpack_from(self._unread)
            end = _PIECE.size + size
            if len(self._unread) < end:
                return
            if stream == _STDERR:
                self._stderr = (self._stderr + self._unread[_PIECE.size : end])[-_KEPT_STDERR_BYTES:]
            else:
                self._stdout += self._unread[_PIECE.size : end]
            del self._unread[:end]
