"""Messages between processes: four bytes of length, then JSON."""

from __future__ import annotations

import json
import os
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


def unpack(frame: bytes | bytearray) -> Any:
    try:
        return _decode(frame[4:].decode("utf-8", "surrogatepass"), 0)[0]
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
        unread = self._unread
        # Part of a length reads as a smaller one, which still lies beyond what has come.
        while len(unread) < (end := 4 + int.from_bytes(unread[:4], "big")):
            if end > 4 + MAX_MESSAGE_BYTES:
                raise ValueError("the message is too long")
            try:
                data = os.read(self.descriptor, _READ_BYTES)
            except ConnectionError:
                raise EOFError from None
            if not data:
                raise EOFError
            unread += data
        frame = unread[:end]
        del unread[:end]
        return unpack(frame)
