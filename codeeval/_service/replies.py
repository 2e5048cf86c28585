"""Answers: refusals at once, and results whenever they are ready."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from starlette.responses import JSONResponse
from starlette.types import Receive, Send

from evalbase.files.jsonl import to_line

HEARTBEAT_SECONDS = 3.0

_CHUNK_BYTES = 2**18
_DETAIL_CHARS = 1000
_PATIENCE_SECONDS = 60.0
_JSON = (b"content-type", b"application/json")


class Refusal(Exception):
    def __init__(self, status: int, detail: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(detail)
        self.status = status
        self.headers = headers

    def response(self) -> JSONResponse:
        detail = str(self)[:_DETAIL_CHARS].encode(errors="backslashreplace").decode()
        return JSONResponse({"detail": detail}, self.status, self.headers)


async def unless_gone(
    work: Coroutine[Any, Any, dict[str, Any]],
    receive: Receive,
    beat: Callable[[], Awaitable[None]] | None = None,
) -> dict[str, Any] | None:
    """The result, or None if the client leaves first, which cancels the work. `beat` is called meanwhile."""
    # Once the request has been read, the only message left to receive is that the client has gone.
    result, gone = asyncio.ensure_future(work), asyncio.ensure_future(receive())
    try:
        while True:
            await asyncio.wait([result, gone], timeout=HEARTBEAT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            if gone.done():
                return None
            if result.done():
                return result.result()
            if beat:
                await beat()
    finally:
        result.cancel()
        gone.cancel()


class HeartbeatReply:
    """A 200 whose JSON may take long.

    verl fails a case after 30 s of silence, however long the line for the workers is. So a client that has to wait
    is sent a space every few seconds, which JSON allows before a value.
    """

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive = receive
        self._send = send
        self._has_begun = False

    async def wait_for(self, work: Coroutine[Any, Any, dict[str, Any]]) -> bytes | None:
        """The body to finish with. If the client leaves first, the work is cancelled and there is none."""
        result = await unless_gone(work, self._receive, lambda: self._write(b" ", length=None))
        return None if result is None else to_line(result)

    async def finish(self, body: bytes) -> None:
        """In pieces, so that a client that reads slowly holds its place in the limits until it has it all."""
        for start in range(0, len(body), _CHUNK_BYTES):
            end = start + _CHUNK_BYTES
            writing = self._write(body[start:end], length=len(body), is_last=end >= len(body))
            try:
                await (asyncio.wait_for(writing, _PATIENCE_SECONDS) if start else writing)
            except asyncio.TimeoutError:
                return

    async def _write(self, data: bytes, *, length: int | None, is_last: bool = False) -> None:
        if not self._has_begun:
            self._has_begun = True
            # The second header keeps nginx from holding the spaces back.
            sized = (b"x-accel-buffering", b"no") if length is None else (b"content-length", b"%d" % length)
            await self._send({"type": "http.response.start", "status": 200, "headers": [_JSON, sized]})
        await self._send({"type": "http.response.body", "body": data, "more_body": not is_last})
