"""An OpenAI-compatible endpoint, through the one chat client."""

from __future__ import annotations

import uuid
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from dialeval._engine.adapters.base import Adapter, Answer, Ask, Brief, Setup, SystemSettings
from dialeval._engine.adapters.http_call import (
    Call,
    CallSettings,
    Headers,
    KeyVariable,
    absolute_url,
    api_key,
    bearer,
    fixed_headers,
    session_headers,
)
from dialeval._engine.adapters.templates import (
    fill,
    fill_text,
    only_placeholders,
    placeholders,
    require_variables,
)
from evalbase.chat import ChatClient, Endpoint, Options, RetryPolicy
from evalbase.config.validation import Body, Text

JUDGE_MAX_TOKENS = 2048


class OpenAISettings(SystemSettings):
    base_url: Annotated[str, AfterValidator(absolute_url)]
    model: Text
    api_key_env: KeyVariable | None = None
    headers: Headers = Field(default_factory=dict)
    system_prompt: Text = ""
    temperature: float | None = Field(default=None, ge=0)
    max_tokens: int | None = Field(default=None, gt=0)
    stream: bool = False
    extra_body: Annotated[Body, only_placeholders("session_id", "metadata")] = Field(default_factory=dict)
    reset: CallSettings | None = None

    @property
    def default_name(self) -> str:
        return self.model

    @asynccontextmanager
    async def connect(self, setup: Setup) -> AsyncIterator[Adapter]:
        async with AsyncExitStack() as stack:
            yield _Chat(self, setup, stack)


class _Chat(Adapter):
    takes_tools = True

    def __init__(self, settings: OpenAISettings, setup: Setup, stack: AsyncExitStack) -> None:
        require_variables(
            base_url=settings.base_url, headers=settings.headers, extra_body=settings.extra_body
        )
        endpoint = Endpoint(
            fill_text(settings.base_url, {}),
            settings.model,
            api_key=api_key(settings.api_key_env),
            headers=fixed_headers(settings.headers),
            timeout=setup.timeout,
            stream=settings.stream,
        )
        self._settings = settings
        self._options = Options(
            temperature=settings.temperature, max_tokens=settings.max_tokens, extra=settings.extra_body
        )
        # The engine retries, since it has to slow every other dialog down too.
        self._client = ChatClient(endpoint, retry=RetryPolicy(retries=0))
        stack.push_async_exit(self._client)
        self._reset = None
        if settings.reset:
            headers = bearer(settings.api_key_env) | settings.headers
            self._reset = Call(settings.reset.beside(settings.base_url, headers), setup.timeout)
            stack.push_async_exit(self._reset.connection)
        sessions = "session_id" in placeholders([settings.headers, settings.extra_body])
        if sessions or settings.reset:
            self.declare_isolation(
                sessions=sessions,
                resets=settings.reset is not None,
                reset_names_session=bool(settings.reset and settings.reset.placeholders),
            )

    @asynccontextmanager
    async def conversation(self, brief: Brief) -> AsyncIterator[Ask]:
        settings, session_id = self._settings, str(uuid.uuid4())
        if self._reset:
            await self._reset.reset(session_id)
        extra = fill(settings.extra_body, {"session_id": session_id, "metadata": brief.metadata})
        options = replace(self._options, extra=extra | ({"tools": brief.tools} if brief.tools else {}))
        if brief.schema:
            options = replace(
                options,
                temperature=settings.temperature or 0,
                max_tokens=settings.max_tokens or JUDGE_MAX_TOKENS,
                top_logprobs=5,
                json_schema=brief.schema,
            )
        headers = session_headers(settings.headers, session_id)
        opening = [{"role": "system", "content": settings.system_prompt}] if settings.system_prompt else []

        async def ask(messages: list[dict[str, Any]]) -> Answer:
            reply = await self._client.chat([*opening, *messages], options, headers=headers)
            return Answer(reply.choice, reply.usage, tuple(map(str, reply.adjustments)))

        yield ask
