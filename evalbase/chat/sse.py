"""Read lines and server-sent events from a stream of bytes, however it is cut into chunks."""

from __future__ import annotations

import codecs
import io
from collections.abc import AsyncGenerator, AsyncIterable
from contextlib import aclosing
from dataclasses import dataclass


@dataclass(frozen=True)
class Event:
    data: str
    name: str = "message"


async def read_lines(chunks: AsyncIterable[bytes]) -> AsyncGenerator[str, None]:
    """UTF-8 lines without their ends. Only CR and LF end one: U+2028 and its kin are text in JSON."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")("replace"), True)
    pieces: list[str] = []
    async for chunk in chunks:
        *ended, rest = decoder.decode(chunk).split("\n")
        for piece in ended:
            yield "".join([*pieces, piece])
            pieces = []
        pieces.append(rest)
    if last := "".join(pieces) + decoder.decode(b"", final=True):
        yield last.removesuffix("\n")


async def read_events(chunks: AsyncIterable[bytes]) -> AsyncGenerator[Event, None]:
    """Every event that has data, `[DONE]` too, and a last one that lacks its blank line."""
    data: list[str] = []
    name = ""
    async with aclosing(read_lines(chunks)) as lines:
        async for line in lines:
            field, _, value = line.partition(":")
            if field == "data":
                data.append(value.removeprefix(" "))
            elif field == "event":
                name = value.removeprefix(" ")
            elif not line:
                if data:
                    yield Event("\n".join(data), name or "message")
                data, name = [], ""
    if data:
        yield Event("\n".join(data), name or "message")
