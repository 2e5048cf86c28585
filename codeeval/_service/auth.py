"""Who may ask: whoever has the token, or without one any program on this host. Never a web page."""

from __future__ import annotations

import base64
import hashlib
import hmac
import re
from collections.abc import Iterator
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from codeeval._service.replies import Refusal
from codeeval._service.settings import TOKEN_VARIABLE, is_loopback

PING = "/v1/ping"

UPLOAD = "/evaluate"
_HOST = re.compile(r"(?:\[(.*)\]|([^:]*))(?::\d*)?")


class AuthMiddleware:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._digest = None if token is None else _digest(token.encode())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope["method"], scope["path"], Headers(scope=scope))
        await (self._app if refusal is None else refusal.response())(scope, receive, send)

    def _refusal(self, method: str, path: str, headers: Headers) -> Refusal | None:
        if "origin" in headers or headers.get("sec-fetch-site", "none") != "none":
            return Refusal(403, "requests from web pages are refused")
        if self._digest is None:
            # A page can point its own name at 127.0.0.1, but its requests then carry that name.
            host = _HOST.fullmatch(headers.get("host", ""))
            if not (host and is_loopback(host[1] or host[2] or "")):
                return Refusal(
                    403,
                    f"use the address 127.0.0.1 or localhost, or start the service with a token in {TOKEN_VARIABLE}",
                )
        elif path != PING and not any(
            hmac.compare_digest(_digest(offer), self._digest) for offer in _offers(headers)
        ):
            return Refusal(
                401,
                "send the token as 'Authorization: Bearer TOKEN', or in the URL: http://token:TOKEN@HOST:PORT",
                {"www-authenticate": "Bearer"},
            )
        # A page cannot send JSON without asking first, and it is never told yes. A form comes with its origin.
        wanted = "multipart/form-data" if path == UPLOAD else "application/json"
        if method == "POST" and headers.get("content-type", "").partition(";")[0].strip().lower() != wanted:
            return Refusal(415, f"send the header 'Content-Type: {wanted}'")
        return None


def _offers(headers: Headers) -> Iterator[bytes]:
    """HTTP clients turn the user and password of a URL into Basic authorization. Either may be the token."""
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        yield value.strip().encode("latin-1")
    elif scheme.lower() == "basic":
        with suppress(ValueError):
            yield from base64.b64decode(value).split(b":", 1)


def _digest(token: bytes) -> bytes:
    """Digests are all of one length, so comparing them does not give away the token's."""
    return hashlib.sha256(token).digest()
