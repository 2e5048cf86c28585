"""One templated HTTP request, as the chat, the reset or the start of a session needs it."""

from __future__ import annotations

import os
import re
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import quote, urlencode, urljoin, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from dialeval._engine.adapters.base import MAX_REPLY_BYTES, preparing
from dialeval._engine.adapters.templates import (
    PLACEHOLDERS,
    fill,
    fill_text,
    only_placeholders,
    placeholders,
    require_variables,
)
from dialeval._engine.secrets import VARIABLE
from evalbase.chat import Connection, Response
from evalbase.config.validation import Body, Text, UserModel
from evalbase.errors import InputError

T = TypeVar("T")

Headers = Annotated[dict[str, Text], only_placeholders("session_id")]


def absolute_url(url: str) -> str:
    if not url.strip().lower().startswith(("http://", "https://")) and not VARIABLE.match(url):
        raise ValueError("must start with http:// or https://")
    return url.strip()


def _variable_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", name):
        raise ValueError("must be the name of an environment variable, not the key itself")
    return name


KeyVariable = Annotated[str, AfterValidator(_variable_name)]


def api_key(variable: str | None) -> str | None:
    if variable and not os.environ.get(variable):
        # Anything else may be a key that was pasted in the wrong place.
        shown = f" {variable}" if variable.isupper() else ""
        raise InputError(f"the environment variable{shown} that 'api_key_env' names is not set")
    return os.environ[variable] if variable else None


def bearer(variable: str | None) -> dict[str, str]:
    return {"authorization": f"Bearer {api_key(variable)}"} if variable else {}


class CallSettings(UserModel):
    url: Annotated[str, only_placeholders(*PLACEHOLDERS)]
    method: Annotated[
        Literal["GET", "POST", "PUT", "PATCH", "DELETE"], BeforeValidator(lambda typed: str(typed).upper())
    ] = "POST"
    headers: Headers = Field(default_factory=dict)
    request: Annotated[Body, only_placeholders(*PLACEHOLDERS)] | None = None
    form: bool = False

    @classmethod
    def from_shorthand(cls, typed: Any) -> Any:
        return {"url": typed} if isinstance(typed, str) else typed

    @field_validator("request", mode="before")
    @classmethod
    def _placeholders_are_quoted(cls, request: Any) -> Any:
        if isinstance(request, str):
            raise ValueError('must be a mapping, such as {query: "{{message}}"}')
        return request

    @property
    def placeholders(self) -> set[str]:
        return placeholders([self.url, self.headers, self.request])

    def beside(self, url: str, headers: Mapping[str, str]) -> CallSettings:
        """With a path resolved against the chat's address. Its headers go along only to the same server."""
        base = fill_text(url, {})
        own = self.url if VARIABLE.match(self.url) else urljoin(base, self.url)
        require_variables(url=own)
        shared = headers if urlsplit(fill_text(own, {})).netloc == urlsplit(base).netloc else {}
        return self.model_copy(update={"url": own, "headers": {**shared, **self.headers}})


class Call:
    def __init__(self, settings: CallSettings, timeout: float) -> None:
        require_variables(url=settings.url, headers=settings.headers, request=settings.request)
        self._settings = settings
        self.connection = Connection(
            fill_text(settings.url, {}),
            headers=fixed_headers(settings.headers),
            timeout=timeout,
            max_bytes=MAX_REPLY_BYTES,
        )

    async def send(self, read: Callable[[Response], Awaitable[T]], values: Mapping[str, Any]) -> T:
        settings = self._settings
        url = fill_text(settings.url, values, partial(quote, safe=""))
        headers = session_headers(settings.headers, values.get("session_id"))
        body, content = fill(settings.request, values), None
        if settings.form or settings.method == "GET":
            fields = urlencode(
                {key: fill_text("{{it}}", {"it": value}) for key, value in (body or {}).items()}
            )
            body = None
            if settings.method != "GET":
                content, headers["content-type"] = fields.encode(), "application/x-www-form-urlencoded"
            elif fields:
                url += ("&" if "?" in url else "?") + fields
        return await self.connection.request(
            read, json=body, content=content, method=settings.method, url=url, headers=headers
        )

    async def reset(self, session_id: object) -> None:
        with preparing("the reset"):
            await self.send(Response.text, {"session_id": session_id})


def fixed_headers(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: fill_text(value, {}) for name, value in headers.items() if not placeholders(value)}


def session_headers(headers: Mapping[str, str], session_id: object) -> dict[str, str]:
    values = {"session_id": session_id}
    named = {name: value for name, value in headers.items() if placeholders(value)}
    return {} if session_id is None else {name: fill_text(value, values) for name, value in named.items()}
