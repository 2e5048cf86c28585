"""A worker in a container, which is replaced when a job needs a larger or a fresh one."""

from __future__ import annotations

from typing import Any, NamedTuple

from docker.errors import DockerException

from sandbox import bootstrap
from sandbox.backends.docker.container import NOBODY, Container, Site
from sandbox.backends.docker.engine import explanation
from sandbox.choices import Isolation
from sandbox.guest import wire
from sandbox.guest.grants import HOST_NAME, SHARED_MEMORY
from sandbox.interpreter import Interpreter
from sandbox.pool import WorkerLost, WorkerNotStarted

_ROOT = "/codeevalsandbox"
_HIDDEN = "ro,size=4k,mode=0555"
# The image's own variables may hold secrets, and Docker has no way to leave them out.
_LAUNCHER = f"""
import os, sys
kept = {{name: os.environ[name] for name in {bootstrap.INHERITED!r} if name in os.environ}}
os.execve(sys.executable, [sys.executable, "-S", "-c", sys.argv[1]], {{**{bootstrap.ENVIRONMENT!r}, **kept}})
"""
_SPARE_BYTES = 2**30
_TASKS_A_PROCESS = 160
_MOST_BYTES, _MOST_TASKS = 2**62, 2**22


class _Room(NamedTuple):
    """A container's own limits. They lie well above a job's, so that those are always the ones that are met."""

    memory_bytes: int = 0
    disk_bytes: int = 0
    tasks: int = 0

    def enlarged_for(self, limits: dict[str, Any]) -> _Room:
        processes = limits["processes"] + 2  # with the program itself and its tester
        disk = 2 * limits["file_bytes"] + _SPARE_BYTES
        memory = processes * limits["memory_bytes"] + disk + _SPARE_BYTES
        needed = min(memory, _MOST_BYTES), disk, min(processes * _TASKS_A_PROCESS, _MOST_TASKS)
        return _Room(*map(max, self, needed))


class DockerWorker:
    def __init__(self, site: Site, interpreter: Interpreter, isolation: Isolation) -> None:
        self._site = site
        self._interpreter = interpreter
        self._isolation = isolation
        self._room = _Room()
        self._container: Container | None = None
        self._has_hung_up = False

    def exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        room = self._room.enlarged_for(request["limits"])
        if self._container is None or room != self._room:
            self.close()
            self._room = room
            self._container = self._start()
        container = self._container
        if self._has_hung_up:
            container.hang_up()
        container.write(wire.pack(request))
        try:
            length = container.read(4)
            reply = dict(wire.unpack(length + container.read(int.from_bytes(length, "big"))))
        except EOFError:
            raise WorkerLost(container.last_words or "the container died") from None
        if self._isolation is Isolation.CONTAINER and "has_forgotten" not in reply:
            self.close()
        return reply

    def hang_up(self) -> None:
        self._has_hung_up = True
        if (container := self._container) is not None:
            container.hang_up()

    def close(self) -> None:
        container, self._container = self._container, None
        if container is not None:
            container.remove()

    def _start(self) -> Container:
        tmpfs = {_ROOT: f"size={self._room.disk_bytes},mode=0700,uid={NOBODY},gid={NOBODY}"}
        needs = self._interpreter.needs
        if needs.starts_processes:
            tmpfs = {_ROOT: f"{tmpfs[_ROOT]},exec", SHARED_MEMORY: tmpfs[_ROOT]}
        if self._isolation is not Isolation.LANDLOCK:
            tmpfs |= dict.fromkeys([*self._interpreter.answer_folders, *self._site.image.volumes], _HIDDEN)
        try:
            container = Container(
                self._site,
                [self._interpreter.executable, "-I", "-S", "-c", _LAUNCHER, bootstrap.PROGRAM],
                memory_bytes=self._room.memory_bytes,
                tasks=self._room.tasks,
                tmpfs=tmpfs,
                host_name=HOST_NAME if needs.loopback else None,
            )
        except (DockerException, OSError) as error:
            raise WorkerNotStarted(f"a container cannot be started: {explanation(error)}") from None
        config = self._interpreter.worker_config(self._isolation, _ROOT, is_enclosed=True)
        container.write(bootstrap.first_message(config, is_this_interpreter=False))
        return container
