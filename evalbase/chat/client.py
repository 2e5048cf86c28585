"""The client: build a request, fit it to the server, retry it, and make up a shortfall of choices."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from evalbase.chat.connection import Connection, Response
from evalbase.chat.dialect import Adjustment, adjust, remedy
from evalbase.chat.errors import EndpointError
from evalbase.chat.parse import parse_reply
from evalbase.chat.reply import Choice, Reply
from evalbase.chat.request import Endpoint, Message, Options, request_body
from evalbase.chat.retry import RetryPolicy, with_retries
from evalbase.chat.stream import drain, join_stream
from evalbase.text import before_stop


class ChatClient:
    """Calls to one model at one endpoint."""

    def __init__(self, endpoint: Endpoint, *, retry: RetryPolicy | None = None):
        self.endpoint = endpoint
        self._retry = retry or RetryPolicy()
        self._adjustments: list[Adjustment] = []
        key = (endpoint.api_key or "").strip()
        self._connection = Connection(
            endpoint.url("chat/completions"),
            headers={**({"authorization": f"Bearer {key}"} if key else {}), **endpoint.headers},
            secrets=[key],
            timeout=endpoint.timeout,
            max_bytes=endpoint.max_response_bytes,
        )

    async def __aenter__(self) -> ChatClient:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._connection.aclose()

    @property
    def adjustments(self) -> tuple[Adjustment, ...]:
        """Every change that this endpoint has needed so far, to be recorded with the results."""
        return tuple(self._adjustments)

    async def chat(
        self,
        messages: Sequence[Message],
        options: Options | None = None,
        *,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """The model's next message. `headers` are for this call alone, such as a session id."""
        return await self._collect(list(messages), options or Options(), headers)

    async def complete(self, prompt: str, options: Options | None = None) -> Reply:
        """The continuation of a text, untouched, from the completions endpoint."""
        return await self._collect(prompt, options or Options(), None)

    async def _collect(
        self, prompt: str | Sequence[Message], options: Options, headers: Mapping[str, str] | None
    ) -> Reply:
        url = self.endpoint.url("completions") if isinstance(prompt, str) else None
        parts: list[Reply] = []
        made = 0
        while made < options.n:
            body = request_body(self.endpoint, prompt, options, made)
            # An adjustment is shared with other calls only after a request has succeeded with it.
            attempt = partial(self._attempt, body, list(self._adjustments), url, headers)
            parts.append(await with_retries(attempt, self._retry))
            made += len(parts[-1].choices)
        reply = reduce(_merged, parts)
        choices = reply.choices[: options.n]
        if Adjustment("stop") in reply.adjustments:
            choices = tuple(_stopped(choice, options.stop) for choice in choices)
        return replace(reply, choices=choices)

    async def _attempt(
        self,
        body: Mapping[str, Any],
        known: list[Adjustment],
        url: str | None,
        headers: Mapping[str, str] | None,
    ) -> Reply:
        while True:
            sent, applied = adjust(body, known)
            read = partial(self._read, streamed=bool(sent.get("stream")))
            try:
                reply = await self._connection.request(read, json=sent, url=url, headers=headers)
            except EndpointError as error:
                adjustment = remedy(error, sent, known)
                if adjustment is None or adjustment in applied:
                    raise
                known.append(adjustment)
            else:
                self._adjustments += [new for new in applied if new not in self._adjustments]
                return replace(reply, adjustments=tuple(applied))

    async def _read(self, response: Response, *, streamed: bool) -> Reply:
        # Some servers stream unasked, and some answer a request for a stream in one piece.
        if response.media_type == "text/event-stream" or (
            streamed and response.media_type != "application/json"
        ):
            async with aclosing(response.events()) as events:
                document = await join_stream(events)
                await drain(events)
        else:
            document = await response.json()
        return parse_reply(document, self._connection.secrets)


def _merged(first: Reply, second: Reply) -> Reply:
    return replace(
        first,
        choices=first.choices + second.choices,
        usage=first.usage + second.usage,
        adjustments=tuple(dict.fromkeys(first.adjustments + second.adjustments)),
    )


def _stopped(choice: Choice, stop: Sequence[str]) -> Choice:
    """Cut the answer where a server that takes stop strings would have."""
    text = before_stop(choice.text, stop)
    return choice if text == choice.text else replace(choice, text=text, finish_reason="stop")
