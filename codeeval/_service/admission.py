"""Bounds what requests can make the service hold: their number, each body, and all bodies and replies together."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect, Request

from codeeval._service.replies import Refusal
from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from evalbase.text import counted

Model = TypeVar("Model", bound=BaseModel)

_HELD_BYTES = 2**30
_READ_SECONDS = 120.0
_ERRORS_SHOWN = 5
_MAX_ITEMS = 100_000


class Admission:
    """For the event loop's thread only."""

    def __init__(self, max_requests: int, max_body_bytes: int) -> None:
        self.max_body_bytes = max_body_bytes
        self.requests = 0
        self.held_bytes = 0
        self._max_requests = max_requests

    @contextmanager
    def admit(self) -> Iterator[RequestQuota]:
        if self.requests >= self._max_requests:
            raise _overloaded(f"it has {counted(self.requests, 'request')} under way (--max-requests)")
        quota = RequestQuota(self)
        self.requests += 1
        try:
            yield quota
        finally:
            self.requests -= 1
            self.held_bytes -= quota.held_bytes


class RequestQuota:
    """The memory that one request holds."""

    def __init__(self, admission: Admission) -> None:
        self.held_bytes = 0
        self._admission = admission

    def hold(self, count: int) -> None:
        self.held_bytes += count
        self._admission.held_bytes += count

    async def read_bytes(self, request: Request) -> bytearray:
        try:
            return await asyncio.wait_for(self._read_body(request), _READ_SECONDS)
        except (asyncio.TimeoutError, ClientDisconnect):
            raise Refusal(408, f"the body did not arrive within {_READ_SECONDS:g} s") from None

    async def read(self, request: Request, model: type[Model]) -> Model:
        body = await self.read_bytes(request)
        try:
            return model.model_validate(_decoded(body))
        except ValidationError as error:
            causes = (f"{'.'.join(map(str, item['loc']))[:100]}: {item['msg']}" for item in error.errors())
            raise Refusal(422, "; ".join(list(causes)[:_ERRORS_SHOWN])) from None

    async def _read_body(self, request: Request) -> bytearray:
        most = self._admission.max_body_bytes
        too_large = f"a body may have {most:,} bytes (--max-body)"
        if int(request.headers.get("content-length", 0)) > most:
            raise Refusal(413, too_large)
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            self.hold(len(chunk))
            if len(body) > most:
                raise Refusal(413, too_large)
            if self._admission.held_bytes > max(_HELD_BYTES, most):
                raise _overloaded("the requests under way hold too much memory")
        return body


def _overloaded(cause: str) -> Refusal:
    # 503 would be the usual code, but 504 is the only one after which verl tries again.
    return Refusal(504, f"the service is full: {cause}", {"retry-after": "1"})


def record_in(data: bytes | bytearray, what: str, place: str = "request", line: int = 1) -> Record:
    """The JSON object that a client sent. Its errors call it `what`."""
    record = Record(place, line, {})
    try:
        fields = record.parse(data.decode("utf-8-sig"), what)
    except UnicodeDecodeError:
        raise record.error(f"{what} must be UTF-8") from None
    if not isinstance(fields, dict):
        raise record.error(f"{what} must be a JSON object")
    return Record(place, line, fields)


def _decoded(body: bytearray) -> dict[str, Any]:
    try:
        value = record_in(body, "the body").fields
    except InputError as error:
        raise Refusal(422, error.cause) from None
    # Validation makes an error of each wrong item, at a hundred times its size.
    if any(isinstance(part, (dict, list)) and len(part) > _MAX_ITEMS for part in (value, *value.values())):
        raise Refusal(422, f"the body and each of its fields may have {_MAX_ITEMS:,} items")
    return value
