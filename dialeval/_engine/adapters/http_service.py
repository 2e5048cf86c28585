"""Any HTTP service, described by a request template and a path to the reply."""

from __future__ import annotations

import json
import re
import uuid
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import replace
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, field_validator, model_validator

from dialeval._engine.adapters.base import (
    Adapter,
    Answer,
    Ask,
    Brief,
    OwnCall,
    Setup,
    SystemSettings,
    preparing,
)
from dialeval._engine.adapters.http_call import Call, CallSettings, absolute_url
from dialeval._engine.adapters.platform_replies import Event, Heard, coze, dify, rasa
from dialeval._engine.adapters.templates import as_text, texts_in, value_at
from dialeval._engine.dialog import ARGUMENT_KEYS
from evalbase.chat import EndpointError, ErrorKind, Response, Usage, body_error, public_url
from evalbase.chat.parse import json_or_text, parse_json
from evalbase.config.validation import fault_at, fold
from evalbase.errors import InputError

_SESSION_ID = re.compile(r"[^\x00-\x1f\x7f\ud800-\udfff]{1,4096}")


def _stream(typed: Any) -> Any:
    return None if typed is False or fold(typed) in ("none", "no", "off") else fold(typed)


class HttpSettings(CallSettings, SystemSettings):
    reply_path: str = "reply"
    stream: Annotated[Literal["sse", "lines"] | None, BeforeValidator(_stream)] = None
    cumulative: bool = False
    tool_calls_path: str | None = None
    session_path: str = ""
    start: CallSettings | None = None
    reset: CallSettings | None = None
    prompt_tokens_path: str = "usage.prompt_tokens"
    completion_tokens_path: str = "usage.completion_tokens"

    _absolute = field_validator("url")(absolute_url)

    @model_validator(mode="after")
    def _complete(self) -> HttpSettings:
        if not self.placeholders & {"message", "messages"}:
            if self.request is not None:
                raise fault_at("request", 'must hold "{{message}}" or "{{messages}}"')
            vars(self)["request"] = {"messages": "{{messages}}"}
        if self.session_path and "session_id" not in self.placeholders:
            raise fault_at("session_path", 'needs "{{session_id}}" in the url, the headers or the request')
        if self.start and not self.session_path and "session_id" not in self.start.placeholders:
            raise fault_at("start", 'needs a session_path, or "{{session_id}}" in its own request')
        return self

    @property
    def default_name(self) -> str:
        return public_url(self.url)

    @asynccontextmanager
    async def connect(self, setup: Setup) -> AsyncIterator[Adapter]:
        async with AsyncExitStack() as stack:
            yield _Service(self, setup, stack)


class _Service(Adapter):
    def __init__(self, settings: HttpSettings, setup: Setup, stack: AsyncExitStack) -> None:
        def call(described: CallSettings) -> Call:
            made = Call(described, setup.timeout)
            stack.push_async_exit(made.connection)
            return made

        self._settings = settings
        self._chat = call(settings)
        self._start, self._reset = (
            call(other.beside(settings.url, settings.headers)) if other else None
            for other in (settings.start, settings.reset)
        )
        self.takes_history = bool(settings.placeholders & {"messages", "history"})
        self.declare_isolation(
            sessions="session_id" in settings.placeholders,
            resets=settings.reset is not None,
            reset_names_session=bool(settings.reset and "session_id" in settings.reset.placeholders),
        )

    @asynccontextmanager
    async def conversation(self, brief: Brief) -> AsyncIterator[Ask]:
        session = _Session(self._settings)
        if self._reset:
            await self._reset.reset(session.id)
        if self._start:
            with preparing("starting a session"):
                await self._start.send(
                    session.read_start, {"session_id": session.id, "metadata": brief.metadata}
                )

        async def ask(messages: list[dict[str, Any]]) -> Answer:
            values = {"message": messages[-1]["content"], "messages": messages, "history": messages[:-1]}
            return await self._chat.send(
                session.read_reply, values | {"session_id": session.id, "metadata": brief.metadata}
            )

        yield ask


class _Session:
    """Reads the responses of one dialog, and keeps its id."""

    def __init__(self, settings: HttpSettings) -> None:
        self._settings = settings
        self.id: object = None if settings.session_path else str(uuid.uuid4())

    async def read_start(self, response: Response) -> None:
        self._note_id(response, [json_or_text(await response.text())])

    async def read_reply(self, response: Response) -> Answer:
        settings = self._settings
        events = await self._events(response)
        documents = [event.data for event in events if event.name != "done" or event.data != "[DONE]"]
        for event in events:
            if error := body_error(event.data):
                raise error
        if read := _platform_reader(events, settings.reply_path):
            answer = read(events).answer
            self._note_id(response, documents)
            return answer
        found = [value_at(document, settings.reply_path) for document in documents]
        pieces = [as_text(piece) for piece in found if piece is not None]
        if not pieces:
            raise _no_reply(settings.reply_path, documents)
        self._note_id(response, documents)
        text = next(filter(None, reversed(pieces)), "") if settings.cumulative else "".join(pieces)
        counts = (
            _last(documents, path) for path in (settings.prompt_tokens_path, settings.completion_tokens_path)
        )
        calls = _own_calls(documents, settings.tool_calls_path) if settings.tool_calls_path else ()
        return replace(Answer.from_text(text, Usage.reported(*counts)), own_calls=tuple(calls))

    async def _events(self, response: Response) -> list[Event]:
        is_json = bool(self._settings.reply_path)
        if self._settings.stream == "lines":
            lines = [line async for line in response.lines()]
            documents = (
                [parse_json(line) for line in lines if line.strip()] if is_json else ["\n".join(lines)]
            )
            return [Event("line", document) for document in documents]
        is_sse = self._settings.stream == "sse" and response.media_type != "application/json"
        if not is_sse and response.media_type != "text/event-stream":
            return [Event("", await (response.json() if is_json else response.text()))]
        found = []
        async with aclosing(response.events()) as events:
            async for event in events:
                if event.data.strip() == "[DONE]":
                    found.append(Event("done", "[DONE]"))
                    break
                if event.name == "error":
                    raise EndpointError(ErrorKind.SERVER, f"the stream reports an error: {event.data}")
                if event.name != "ping" and (event.data.strip() or not is_json):
                    found.append(
                        Event(event.name or "message", json_or_text(event.data) if is_json else event.data)
                    )
        return found

    def _note_id(self, response: Response, documents: list[Any]) -> None:
        path = self._settings.session_path
        if not path:
            return
        if path.lower().startswith("header:"):
            # A cookie's attributes follow the semicolon.
            issued = response.headers.get(path[len("header:") :].strip(), "").partition(";")[0]
        else:
            issued = _last(documents, path)
        if issued not in (None, ""):
            # It goes back in an address or a header.
            if not _SESSION_ID.fullmatch(as_text(issued)):
                raise EndpointError(
                    ErrorKind.MALFORMED, "the session id is too long or has control characters"
                )
            self.id = issued
        if self.id is None:
            raise EndpointError(ErrorKind.CONFIG, f"the reply has no session id at session_path {path!r}")


def _platform_reader(events: list[Event], path: str) -> Callable[[Sequence[Event]], Heard] | None:
    """A path alone would misread these platforms, so their replies are known by their shape."""
    if path == "content" and any(event.name.startswith("conversation.") for event in events):
        return coze
    if path == "answer" and any(
        event.at("event") in ("error", "message_end", "message_replace") for event in events
    ):
        return dify
    is_first_text = re.findall(r"\w+", path) == ["0", "text"]
    return rasa if is_first_text and events and events[0].at("0.recipient_id") is not None else None


def _own_calls(documents: list[Any], path: str) -> Iterator[OwnCall]:
    for found in filter(None, (value_at(document, path) for document in documents)):
        for item in found if isinstance(found, list) else [found]:
            call = Event("", {"name": item} if isinstance(item, str) else value_at(item, "function") or item)
            if not call.at("name"):
                # Left out, or raised as the endpoint's error, it would count against the system.
                raise InputError(f"the system's reply has a call with no 'name' at tool_calls_path {path!r}")
            arguments = next(filter(None, map(call.text, ARGUMENT_KEYS)), "")
            yield OwnCall(call.text("name"), arguments, call.text("result") or None)


def _no_reply(path: str, documents: list[Any]) -> EndpointError:
    shown = json.dumps(documents[-1:], ensure_ascii=False)[1:-1] or "(empty)"
    found = (place for document in documents[:20] for place, _ in islice(texts_in(document), 8))
    places = [place or '""' for place in dict.fromkeys(found)][:8]
    advice = f" (text is at: {', '.join(places)})" if places else ""
    return EndpointError(ErrorKind.MALFORMED, f"nothing at reply_path {path!r}{advice} in {shown}")


def _last(documents: list[Any], path: str) -> Any:
    values = (value_at(document, path) for document in reversed(documents))
    return next((value for value in values if value is not None), None)
