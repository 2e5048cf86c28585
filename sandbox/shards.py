"""Shards: processes that each have a few of a sandbox's workers, since one process can feed only so many.

    caller ── socket ── shard ── sockets ── supervisors

On Ray the socket leads through the relay and an actor to a shard on a node. Both ends are our own code and
no sample's, so they speak in pickles.
"""

from __future__ import annotations

import os
import pickle
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, Protocol

from sandbox.backends.link import pickled
from sandbox.backends.shard_process import ShardProcess
from sandbox.choices import BackendName, Choices
from sandbox.errors import HarnessError, SettingError
from sandbox.guest import wire
from sandbox.sandbox import Sandbox, opened_with, parts_of

# One process keeps this many workers busy on the quickest samples. A shard stays well below that.
_MAX_UNSHARDED_WORKERS = 8
_WORKERS_A_SHARD = 4
# Fewer jobs are handed out sooner than a shard starts.
_MIN_JOBS = 500


class Service(Protocol):
    """What a shard does with its sandbox."""

    def answer(self, request: Any) -> Any:
        """Must return within moments, since a hang-up is noticed only between requests."""


def shard_sizes(sandbox: Sandbox, jobs: int) -> list[int]:
    """How many workers each shard should have for that many jobs. Empty if the caller is to run them itself."""
    _, backend, choices = parts_of(sandbox)
    workers, wanted = sandbox.workers, choices.shards
    if wanted == 0 or not jobs or sys.platform == "win32":
        return []
    if wanted is not None:
        return _shares(workers, min(wanted, workers))
    if jobs < _MIN_JOBS or (workers <= _MAX_UNSHARDED_WORKERS and not backend.nodes):
        return []
    sizes: list[int] = []
    while sum(sizes) < workers:
        for cores in backend.nodes or [workers]:
            if taken := min(cores, workers - sum(sizes)):
                sizes += _shares(taken, -(-taken // _WORKERS_A_SHARD))
    return sizes


def _shares(total: int, count: int) -> list[int]:
    return [(total + number) // count for number in reversed(range(count))]


class Shard:
    """One of the shards that `sizes` describes. Its calls raise WorkerLost if it dies."""

    def __init__(self, sandbox: Sandbox, sizes: Sequence[int], number: int, packages: Sequence[str]) -> None:
        """`packages` are those of ours that its service imports. A node is sent them."""
        self._pool, backend, choices = parts_of(sandbox)
        first = sum(sizes[:number])
        self._settings = sandbox.settings
        self._choices = replace(choices, workers=sizes[number])
        if backend.nodes:
            needs = replace(choices.needs, python=None)  # which is on this machine
            self._choices = replace(self._choices, backend=BackendName.PROCESS, address=None, needs=needs)
        elif len(backend.cores) == sandbox.workers:
            self._choices = replace(self._choices, cores=tuple(backend.cores[first : first + sizes[number]]))
        self._pool.drop_idle_workers()  # on Ray they hold the cores
        self._process = (
            backend.start_shard(sizes[number], packages) if backend.start_shard else ShardProcess()
        )

    def open(self, make_service: Callable[[Sandbox], Service]) -> None:
        """`make_service` is called in the shard, so it must be fit to pickle."""
        settings = self.ask((self._choices, make_service))
        for name, ours in self._settings.items():
            if name != "backend" and settings.get(name) != ours:
                raise HarnessError(f"the shards differ in {name}: {ours} and {settings.get(name)}")

    def ask(self, request: Any) -> Any:
        """Returns what its service answers, and raises what that raises."""
        self._pool.require_open()
        answer = pickle.loads(self._process.pass_on(pickled(request))[4:])
        if isinstance(answer, Exception):
            raise answer
        return answer

    def hang_up(self) -> None:
        self._process.hang_up()

    def close(self) -> None:
        self._process.close()


def main(sources: str) -> None:
    """The shard's own process. It leaves when its caller hangs up or dies."""
    if sources and os.fork():  # Ray kills an actor's children as it goes, but a grandchild can clean up
        os.closerange(0, 3)
        os.wait()
        return
    # What this process starts must not inherit the socket, or the caller would not notice our death.
    channel = wire.Channel(os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    try:
        with suppress(EOFError, ConnectionError):
            _serve(channel)
    finally:
        if sources:
            shutil.rmtree(sources, ignore_errors=True)


def _serve(channel: wire.Channel) -> None:
    def receive() -> Any:
        return pickle.loads(memoryview(channel.receive_frame())[4:])

    def send(answer: Any) -> None:
        wire.write_all(channel.descriptor, pickled(answer))

    choices: Choices
    choices, make_service = receive()
    try:
        with closing(opened_with(choices)) as sandbox:
            service = make_service(sandbox)
            send(sandbox.settings)
            while True:
                send(service.answer(receive()))
    except (HarnessError, SettingError, ValueError, OSError) as error:
        send(error)
