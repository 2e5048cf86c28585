"""Ray's driver: gives each socket that the caller sends an actor, and carries messages between the two."""

from __future__ import annotations

import os
import select
import socket
import threading
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

from sandbox.backends.link import pickled
from sandbox.backends.ray.cluster import clean_up, connected
from sandbox.errors import HarnessError, SettingError
from sandbox.guest import wire
from sandbox.pool import WorkerLost

if TYPE_CHECKING:
    from sandbox.backends.ray.placement import PlacedActor


def main(folder: str) -> None:
    try:
        _serve_caller(folder)
    finally:
        clean_up(os.getpid(), folder)


def _serve_caller(folder: str) -> None:
    # Ray's own processes must not inherit it, or the caller would not notice our death.
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    channel = wire.Channel(control.fileno())
    with suppress(EOFError):
        choices = channel.receive()
        try:
            with connected(choices["address"], choices["workers"], folder):
                _Relay(control, choices).serve()
        except (HarnessError, SettingError, WorkerLost) as error:
            channel.send({"error": str(error), "is_setting": isinstance(error, SettingError)})


class _Relay:
    def __init__(self, control: socket.socket, choices: dict[str, Any]) -> None:
        self._control = control
        self._choices = choices
        self._settings: dict[str, Any] = {}
        self._spare: list[PlacedActor] = []

    def serve(self) -> None:
        from sandbox.backends.ray.placement import cores_by_node

        self._spare.append(self._new_actor(self._control))
        nodes = [max(int(cores), 1) for cores in cores_by_node().values()] or [1]
        wire.Channel(self._control.fileno()).send({"settings": self._settings, "nodes": nodes})
        threads: list[threading.Thread] = []
        with suppress(ConnectionError):
            while descriptors := socket.recv_fds(self._control, 1, 1)[1]:
                thread = threading.Thread(target=self._carry, args=[socket.socket(fileno=descriptors[0])])
                thread.start()
                threads = [thread, *filter(threading.Thread.is_alive, threads)]
        for thread in threads:
            thread.join()
        for actor in self._spare:
            actor.close()

    def _carry(self, connection: socket.socket) -> None:
        channel = wire.Channel(connection.fileno())
        with connection, suppress(EOFError, ConnectionError):
            shard, frame = channel.receive(), channel.receive_frame()
            try:
                with closing(
                    self._shard_for(connection, **shard) if shard else self._actor_for(connection)
                ) as actor:
                    while True:
                        connection.sendall(actor.exchange(frame))
                        frame = channel.receive_frame()
            except (WorkerLost, HarnessError, SettingError) as error:
                kind = "lost" if isinstance(error, WorkerLost) else "fault"
                connection.sendall(pickled(error) if shard else wire.pack({kind: str(error)}))

    def _shard_for(self, connection: socket.socket, cores: int, packages: list[str]) -> PlacedActor:
        from sandbox.backends.ray.placement import PlacedActor

        with suppress(IndexError):
            self._spare.pop().close()  # it holds a core
        actor = PlacedActor(lambda: _has_hung_up(connection), cores)
        try:
            actor.open_shard(packages)
        except BaseException:
            actor.close()
            raise
        return actor

    def _actor_for(self, connection: socket.socket) -> PlacedActor:
        try:
            actor = self._spare.pop()
        except IndexError:
            return self._new_actor(connection)
        actor.is_abandoned = lambda: _has_hung_up(connection)
        return actor

    def _new_actor(self, connection: socket.socket) -> PlacedActor:
        from sandbox.backends.ray.placement import PlacedActor

        actor = PlacedActor(lambda: _has_hung_up(connection))
        try:
            self._admit(actor.open(self._choices))
        except BaseException:
            actor.close()
            raise
        return actor

    def _admit(self, answer: dict[str, Any]) -> None:
        """A verdict must not depend on the node that it comes from."""
        if "error" in answer:
            raise (SettingError if answer["is_setting"] else HarnessError)(answer["error"])
        self._settings = self._settings or answer["settings"]
        for name, first in self._settings.items():
            if answer["settings"][name] != first:
                raise HarnessError(f"the Ray nodes differ in {name}: {first} and {answer['settings'][name]}")


def _has_hung_up(connection: socket.socket) -> bool:
    """The caller sends nothing while it waits for an answer, so anything to read is the end."""
    watcher = select.poll()
    watcher.register(connection, select.POLLIN)
    return bool(watcher.poll(0))
