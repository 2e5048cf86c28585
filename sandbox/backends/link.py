"""The caller's end of a socket to a process that it started."""

from __future__ import annotations

import pickle
import socket
from contextlib import suppress
from typing import Any

from sandbox.guest.wire import Channel, write_all


def pickled(message: object) -> bytes:
    """A frame for a shard, or from one."""
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(body).to_bytes(4, "big") + body


class Link:
    def __init__(self) -> None:
        """Hand `far_end` to the other process, then close it."""
        self.near_end, self.far_end = socket.socketpair()
        for end in (self.near_end, self.far_end):
            end.settimeout(None)  # the caller may have set a default
        self._channel = Channel(self.near_end.fileno())

    def exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        """Raises EOFError if the other process is gone."""
        with suppress(EOFError):  # it may have said why before it left
            self._channel.send(request)
        return dict(self._channel.receive())

    def pass_on(self, frame: bytes) -> bytes:
        """`exchange`, for messages that are packed already."""
        with suppress(ConnectionError):
            write_all(self.near_end.fileno(), frame)
        return self._channel.receive_frame()

    def hang_up(self) -> None:
        with suppress(OSError):
            self.near_end.shutdown(socket.SHUT_WR)

    def close(self, grace_seconds: float) -> None:
        """Hang up, and give the other process that long to do the same."""
        self.hang_up()
        with suppress(OSError), self.near_end:
            self.near_end.settimeout(grace_seconds)
            while self.near_end.recv(2**16):
                pass
