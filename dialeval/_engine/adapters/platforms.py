"""Bots on Dify, Coze, FastGPT and Rasa. Each platform keeps the history itself, under a session's id."""

from __future__ import annotations

import uuid
from abc import abstractmethod
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar
from urllib.parse import urlencode, urlsplit

from pydantic import AfterValidator, Field

from dialeval._engine.adapters import platform_replies
from dialeval._engine.adapters.base import MAX_REPLY_BYTES, Adapter, Answer, Ask, Brief, Setup, SystemSettings
from dialeval._engine.adapters.http_call import KeyVariable, absolute_url, bearer, fixed_headers
from dialeval._engine.adapters.platform_replies import Event, Heard, events_of
from dialeval._engine.adapters.templates import (
    as_text,
    fill,
    fill_text,
    only_placeholders,
    require_variables,
)
from evalbase.chat import Connection, EndpointError, ErrorKind, Response, public_url
from evalbase.config.validation import Body, Text
from evalbase.text import encodable


@dataclass
class _Session:
    user: str  # New for each dialog, since a platform may remember a user across sessions.
    variables: dict[str, Any]
    issued: str = ""  # The id that the platform gave the session.


class _PlatformSettings(SystemSettings):
    route: ClassVar[str]
    issues_session: ClassVar[bool] = False

    base_url: Annotated[str, AfterValidator(absolute_url)]
    api_key_env: KeyVariable | None = None
    headers: Annotated[dict[str, Text], only_placeholders()] = Field(default_factory=dict)
    variables: Annotated[Body, only_placeholders("metadata")] = Field(default_factory=dict)

    @property
    def default_name(self) -> str:
        return f"{self.type} {public_url(self.base_url)}"

    @property
    def url(self) -> str:
        """The base may be the host alone, or hold any part of the route."""
        address = urlsplit(fill_text(self.base_url, {}))
        path = address.path.rstrip("/")
        steps = self.route.split("/")
        # Behind a proxy the first steps may be other ones, so the base's last step says how far it has come.
        last = path.rpartition("/")[2]
        rest = steps[steps.index(last) + 1 :] if last in steps else steps[1:]
        return address._replace(path="/".join([path, *rest])).geturl()

    @abstractmethod
    def request(self, message: str, session: _Session) -> dict[str, Any]: ...

    @abstractmethod
    def read(self, events: Sequence[Event]) -> Heard: ...

    def query(self, session: _Session) -> dict[str, str]:
        return {}

    def reclassified(self, error: EndpointError) -> EndpointError:
        return error

    @asynccontextmanager
    async def connect(self, setup: Setup) -> AsyncIterator[Adapter]:
        require_variables(base_url=self.base_url, headers=self.headers, variables=self.variables)
        headers = bearer(self.api_key_env) | fixed_headers(self.headers)
        async with Connection(
            self.url, headers=headers, timeout=setup.timeout, max_bytes=MAX_REPLY_BYTES
        ) as link:
            yield _Platform(self, link)


class DifySettings(_PlatformSettings):
    route = "/v1/chat-messages"
    issues_session = True

    def request(self, message: str, session: _Session) -> dict[str, Any]:
        # Its agents answer only as a stream.
        fixed = {"response_mode": "streaming", "auto_generate_name": False, "user": session.user}
        return {"query": message, "inputs": session.variables, "conversation_id": session.issued, **fixed}

    def read(self, events: Sequence[Event]) -> Heard:
        return platform_replies.dify(events)

    def reclassified(self, error: EndpointError) -> EndpointError:
        return platform_replies.dify_error(error)


class CozeSettings(_PlatformSettings):
    route = "/v3/chat"
    issues_session = True

    bot_id: Text

    def request(self, message: str, session: _Session) -> dict[str, Any]:
        return {
            "bot_id": self.bot_id,
            "user_id": session.user,
            "stream": True,
            "auto_save_history": True,
            "custom_variables": {name: as_text(value) for name, value in session.variables.items()},
            "additional_messages": [{"role": "user", "content": message, "content_type": "text"}],
        }

    def query(self, session: _Session) -> dict[str, str]:
        return {"conversation_id": session.issued} if session.issued else {}

    def read(self, events: Sequence[Event]) -> Heard:
        return platform_replies.coze(events)


class FastGptSettings(_PlatformSettings):
    route = "/api/v1/chat/completions"

    def request(self, message: str, session: _Session) -> dict[str, Any]:
        # Only a detailed stream tells of tool calls.
        fixed = {"stream": True, "detail": True, "chatId": session.user}
        return {"messages": [{"role": "user", "content": message}], "variables": session.variables, **fixed}

    def read(self, events: Sequence[Event]) -> Heard:
        return platform_replies.fastgpt(events)


class RasaSettings(_PlatformSettings):
    route = "/webhooks/rest/webhook"

    def request(self, message: str, session: _Session) -> dict[str, Any]:
        return {"sender": session.user, "message": message, "metadata": session.variables}

    def read(self, events: Sequence[Event]) -> Heard:
        return platform_replies.rasa(events)


class _Platform(Adapter):
    takes_history = False
    isolation = "session"

    def __init__(self, settings: _PlatformSettings, connection: Connection) -> None:
        self._settings, self._connection = settings, connection

    @asynccontextmanager
    async def conversation(self, brief: Brief) -> AsyncIterator[Ask]:
        settings = self._settings
        session = _Session(
            f"dialeval-{uuid.uuid4().hex}", fill(settings.variables, {"metadata": brief.metadata})
        )

        async def read(response: Response) -> Heard:
            return settings.read(await events_of(response))

        async def ask(messages: list[dict[str, Any]]) -> Answer:
            url, query = settings.url, urlencode(settings.query(session))
            url += query and ("&" if "?" in url else "?") + query
            try:
                heard = await self._connection.request(
                    read, json=settings.request(messages[-1]["content"], session), url=url
                )
            except EndpointError as error:
                raise settings.reclassified(error) from None
            session.issued = encodable(as_text(heard.session or session.issued))
            if settings.issues_session and not session.issued:
                raise EndpointError(ErrorKind.CONFIG, "the reply has no conversation_id")
            return heard.answer

        yield ask
