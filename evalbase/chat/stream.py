"""Read lines and server-sent events, and join a streamed completion into the JSON of an unstreamed one."""

from __future__ import annotations

import codecs
import io
import json
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import Any

from evalbase.chat.classify import body_error
from evalbase.chat.errors import EndpointError, ErrorKind
from evalbase.chat.parse import as_object, calls_of, content_of, json_or_text, objects_in, parse_json
from evalbase.chat.retry import within

_LONGEST_DRAIN = 0.1
_MOST_PARTS = 4096  # choices in a reply, and tool calls in a choice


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


async def join_stream(events: AsyncIterable[Event]) -> dict[str, Any]:
    document: dict[str, Any] = {}
    drafts: defaultdict[int, _Draft] = defaultdict(_Draft)
    async for event in events:
        if event.data.strip() == "[DONE]":
            break
        if event.name == "ping" or not event.data.strip():
            continue
        if event.name == "error":
            raise _error_event(event.data)
        chunk = as_object(parse_json(event.data))
        if error := body_error(chunk):
            raise error
        document.update({name: chunk[name] for name in ("model", "usage") if chunk.get(name)})
        for piece in objects_in(chunk.get("choices")):
            index = piece.get("index")
            draft = drafts[index if isinstance(index, int) else 0]
            draft.add(piece)
            if len(drafts) > _MOST_PARTS or len(draft.calls) > _MOST_PARTS:
                raise EndpointError(ErrorKind.MALFORMED, "the stream has too many parts", retryable=False)
    if not drafts or not all(draft.finish_reason for draft in drafts.values()):
        raise EndpointError(ErrorKind.MALFORMED, "the stream ended before the reply was finished")
    document["choices"] = [drafts[index].joined() for index in sorted(drafts)]
    return document


async def drain(events: AsyncIterator[Event]) -> None:
    """Read what follows `[DONE]`, if it comes at once, so that the connection can be reused."""
    with suppress(Exception):  # the reply is whole, whatever happens now
        await within(_LONGEST_DRAIN, anext(events, None))


def _error_event(data: str) -> EndpointError:
    said = json_or_text(data)
    error = body_error(said) or body_error({"error": said})
    return error or EndpointError(ErrorKind.SERVER, "the stream reports an error")


class _Draft:
    """The pieces of one choice."""

    def __init__(self) -> None:
        self.finish_reason: object = None
        self._texts: defaultdict[str, list[str]] = defaultdict(list)
        self.calls: dict[int, dict[str, Any]] = {}
        self._logprobs: defaultdict[str, list[object]] = defaultdict(list)

    def add(self, piece: dict[str, Any]) -> None:
        if error := body_error(piece):
            raise error
        self.finish_reason = piece.get("finish_reason") or self.finish_reason
        delta = as_object(piece.get("delta"))
        texts = {name: delta.get(name) for name in ("reasoning", "reasoning_content", "refusal")}
        for name, text in {**texts, "content": content_of(delta), "text": piece.get("text")}.items():
            if isinstance(text, str):
                self._texts[name].append(text)
        for call in calls_of(delta):
            self._add_call(call)
        for name, entries in as_object(piece.get("logprobs")).items():
            if isinstance(entries, list):
                self._logprobs[name] += entries

    def joined(self) -> dict[str, Any]:
        message: dict[str, Any] = {name: "".join(pieces) for name, pieces in self._texts.items()}
        text = message.pop("text", None)
        for _, call in sorted(self.calls.items()):
            function = {"name": call["name"], "arguments": "".join(call["arguments"])}
            message.setdefault("tool_calls", []).append({"id": call["id"], "function": function})
        return {
            "message": message,
            "text": text,
            "finish_reason": self.finish_reason,
            "logprobs": self._logprobs,
        }

    def _add_call(self, piece: dict[str, Any]) -> None:
        index = piece.get("index")
        if not isinstance(index, int):
            # Without an index, a new id starts a new call.
            index = next(reversed(self.calls), 0)
            if index in self.calls and piece.get("id") and piece["id"] != self.calls[index]["id"]:
                index += 1
        call = self.calls.setdefault(index, {"id": None, "name": None, "arguments": []})
        function = as_object(piece.get("function"))
        call["id"] = call["id"] or piece.get("id")
        call["name"] = call["name"] or function.get("name")
        if (arguments := function.get("arguments")) is not None:
            is_text = isinstance(arguments, str)
            call["arguments"].append(arguments if is_text else json.dumps(arguments, ensure_ascii=False))
