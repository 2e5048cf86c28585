"""Messages between processes: four bytes of length, then JSON."""

from __future__ import annotations

import json
import os
import select
import time
from typing import Any

MAX_MESSAGE_BYTES = 2**30

_READ_BYTES = 2**16
# What json.dumps and json.loads come down to. Their layers above cost a new child more than the work does.
_encode = json.encoder.c_make_encoder(  # type: ignore[attr-defined]
    None, None, json.encoder.encode_basestring, None, ":", ",", False, False, True
)
_decode = json.JSONDecoder().scan_once  # type: ignore[attr-defined]


def pack(message: object) -> bytes:
    body = "".join(_encode(message, 0)).encode("utf-8", "surrogatepass")
    if len(body) > MAX_MESSAGE_BYTES:
        raise MemoryError(f"a message may hold {MAX_MESSAGE_BYTES} bytes")
    return len(body).to_bytes(4, "big") + body


def unpack(frame: bytes) -> Any:
    return parse(frame[4:].decode("utf-8", "surrogatepass"))


def parse(text: str) -> Any:
    try:
        return _decode(text, 0)[0]
    except StopIteration:
        raise ValueError("not JSON") from None


def write_all(descriptor: int, data: bytes) -> None:
    written = os.write(descriptor, data)
    while written < len(data):
        written += os.write(descriptor, memoryview(data)[written:])


class Channel:
    """Both directions of a stream. Raises EOFError once the other end is gone, ValueError on garbage."""

    def __init__(self, descriptor: int, write_descriptor: int | None = None) -> None:
        self.descriptor = descriptor
        self._write_descriptor = descriptor if write_descriptor is None else write_descriptor
        self._unread = bytearray()

    @property
    def has_unread(self) -> bool:
        """Whether `receive` has read ahead, so that polling the descriptor would miss a message."""
        return bool(self._unread)

    def send(self, message: object) -> None:
        try:
            write_all(self._write_descriptor, pack(message))
        except ConnectionError:
            raise EOFError from None

    def receive(self) -> Any:
        return parse(self.receive_text())

    def receive_text(self) -> str:
        end = self._read_message()
        text = self._unread[4:end].decode("utf-8", "surrogatepass")
        del self._unread[:end]
        return text

    def receive_frame(self) -> bytes:
        """A message as `pack` made it, for passing on."""
        end = self._read_message()
        frame = bytes(self._unread[:end])
        del self._unread[:end]
        return frame

    def wait(self, seconds: float) -> bool:
        """Whether a whole message arrives in that time."""
        deadline = None
        while self._message_end() > len(self._unread):
            deadline = deadline or time.monotonic() + seconds
            remaining = deadline - time.monotonic()
            if remaining <= 0 or not select.select([self.descriptor], [], [], remaining)[0]:
                return False
            self._read()
        return True

    def _read_message(self) -> int:
        """Returns where it ends."""
        while (end := self._message_end()) > len(self._unread):
            self._read()
        return end

    def _message_end(self) -> int:
        # Part of a length reads as a smaller one, which still lies beyond what has come.
        size = int.from_bytes(self._unread[:4], "big")
        if size > MAX_MESSAGE_BYTES:
            raise ValueError("the message is too long")
        return 4 + size

    def _read(self) -> None:
        try:
            data = os.read(self.descriptor, _READ_BYTES)
        except ConnectionError:
            raise EOFError from None
        if not data:
            raise EOFError
        self._unread += data
