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
                _Relay(control).serve(choices)
        except (HarnessError, SettingError, WorkerLost) as error:
            channel.send(_refusal(error))


def _refusal(error: Exception) -> dict[str, Any]:
    return {"error": str(error), "is_setting": isinstance(error, SettingError)}


class _Relay:
    """A sandbox and those that are equipped from it share one. Their needs tell their workers apart."""

    def __init__(self, control: socket.socket) -> None:
        self._control = control
        self._settings: dict[str, dict[str, Any]] = {}
        self._spare: dict[str, PlacedActor] = {}

    def serve(self, choices: dict[str, Any]) -> None:
        wire.Channel(self._control.fileno()).send(self._survey(self._control, choices))
        threads: list[threading.Thread] = []
        with suppress(ConnectionError):
            while descriptors := socket.recv_fds(self._control, 1, 1)[1]:
                thread = threading.Thread(target=self._carry, args=[socket.socket(fileno=descriptors[0])])
                thread.start()
                threads = [thread, *filter(threading.Thread.is_alive, threads)]
        for thread in threads:
            thread.join()
        self._close_spare()

    def _survey(self, connection: socket.socket, choices: dict[str, Any]) -> dict[str, Any]:
        """Its actor stays for the first worker."""
        from sandbox.backends.ray.placement import cores_by_node

        self._close_spare()
        self._spare[_kind(choices)] = self._new_actor(connection, choices)
        nodes = [max(int(cores), 1) for cores in cores_by_node().values()] or [1]
        return {"settings": self._settings[_kind(choices)], "nodes": nodes}

    def _close_spare(self) -> None:
        """It holds a core."""
        with suppress(KeyError):
            while True:
                self._spare.popitem()[1].close()

    def _carry(self, connection: socket.socket) -> None:
        channel = wire.Channel(connection.fileno())
        with connection, suppress(EOFError, ConnectionError):
            purpose, frame = channel.receive(), channel.receive_frame()
            try:
                if "survey" in purpose:
                    channel.send(self._survey(connection, wire.unpack(frame)))
                    return
                with closing(self._actor_for(connection, purpose)) as actor:
                    while True:
                        connection.sendall(actor.exchange(frame))
                        frame = channel.receive_frame()
            except (WorkerLost, HarnessError, SettingError) as error:
                kind = "lost" if isinstance(error, WorkerLost) else "fault"
                reply = _refusal(error) if "survey" in purpose else {kind: str(error)}
                connection.sendall(pickled(error) if "shard" in purpose else wire.pack(reply))

    def _actor_for(self, connection: socket.socket, purpose: dict[str, Any]) -> PlacedActor:
        if "shard" in purpose:
            return self._shard_for(connection, **purpose["shard"])
        actor = self._spare.pop(_kind(purpose["worker"]), None) or self._new_actor(
            connection, purpose["worker"]
        )
        actor.is_abandoned = lambda: _has_hung_up(connection)
        return actor

    def _shard_for(self, connection: socket.socket, cores: int, packages: list[str]) -> PlacedActor:
        from sandbox.backends.ray.placement import PlacedActor

        self._close_spare()
        actor = PlacedActor(lambda: _has_hung_up(connection), cores)
        try:
            actor.open_shard(packages)
        except BaseException:
            actor.close()
            raise
        return actor

    def _new_actor(self, connection: socket.socket, choices: dict[str, Any]) -> PlacedActor:
        from sandbox.backends.ray.placement import PlacedActor

        actor = PlacedActor(lambda: _has_hung_up(connection))
        try:
            self._admit(_kind(choices), actor.open(choices))
        except BaseException:
            actor.close()
            raise
        return actor

    def _admit(self, kind: str, answer: dict[str, Any]) -> None:
        """A verdict must not depend on the node that it comes from."""
        if "error" in answer:
            raise (SettingError if answer["is_setting"] else HarnessError)(answer["error"])
        for name, first in self._settings.setdefault(kind, answer["settings"]).items():
            if answer["settings"][name] != first:
                raise HarnessError(f"the Ray nodes differ in {name}: {first} and {answer['settings'][name]}")


def _kind(choices: dict[str, Any]) -> str:
    return repr(choices["needs"])


def _has_hung_up(connection: socket.socket) -> bool:
    """The caller sends nothing while it waits for an answer, so anything to read is the end."""
    watcher = select.poll()
    watcher.register(connection, select.POLLIN)
    return bool(watcher.poll(0))
