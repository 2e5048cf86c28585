"""One HTTP attempt: bounded in time and size, its failures classified, its secrets hidden.

This drives httpx's transport, not its client, which would log addresses, read the environment's proxies for
loopback too, and carry cookies from one dialog into the next.
"""

from __future__ import annotations

import json as jsonlib
import logging
import re
import ssl
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import SplitResult, urlsplit

from evalbase.chat.address import basic_authorization, clean_headers, credentials, parse_address, proxy_for
from evalbase.chat.classify import status_error, transport_error
from evalbase.chat.errors import EndpointError, ErrorKind
from evalbase.chat.parse import json_or_text, parse_json
from evalbase.chat.retry import within
from evalbase.chat.secrets import Secrets, public_url
from evalbase.chat.stream import Event, read_events, read_lines
from evalbase.errors import InputError
from evalbase.files.text import decode
from evalbase.version import __version__

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")

MAX_RESPONSE_BYTES = 64 * 2**20
_LONGEST_CONNECT = 10.0
_LONGEST_MESSAGE = 600
# At debug level these print a response's headers and a proxy's password.
_TRANSPORT_LOGS = [logging.getLogger(f"httpcore.{name}") for name in ("http11", "proxy", "socks")]


class Response:
    """A response whose body is still to be read, once, in one of these ways."""

    def __init__(self, response: httpx.Response, max_bytes: int):
        self.status = response.status_code
        self.headers: Mapping[str, str] = response.headers
        self.media_type: str = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        self._response = response
        self._max_bytes = max_bytes

    async def chunks(self) -> AsyncGenerator[bytes, None]:
        # Each layer of compression can grow a chunk a thousandfold before its size is checked.
        if "," in self.headers.get("content-encoding", ""):
            raise EndpointError(ErrorKind.MALFORMED, "the reply is compressed twice", retryable=False)
        size = 0
        async for chunk in self._response.aiter_bytes():
            size += len(chunk)
            if size > self._max_bytes:
                message = f"the reply is larger than the limit of {self._max_bytes:,} bytes"
                raise EndpointError(ErrorKind.MALFORMED, message, retryable=False)
            yield chunk

    def lines(self) -> AsyncGenerator[str, None]:
        return read_lines(self.chunks())

    def events(self) -> AsyncGenerator[Event, None]:
        return read_events(self.chunks())

    async def text(self) -> str:
        body = b"".join([chunk async for chunk in self.chunks()])
        return decode(body, self._response.charset_encoding or "utf-8")

    async def json(self) -> Any:
        return parse_json(await self.text())


class Connection:
    """Requests to one service. `timeout` is in seconds, for the whole of one request and its reply.

    Credentials in the address and in headers with telling names are hidden; name any others in `secrets`.
    """

    def __init__(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        secrets: Iterable[str] = (),
        timeout: float = 600.0,
        max_bytes: int = MAX_RESPONSE_BYTES,
    ):
        if not timeout > 0:
            raise InputError(f"the timeout must be above 0 seconds, not {timeout}")
        self._address = parse_address(url)
        self._headers = {
            "user-agent": f"codeeval/{__version__}",
            "accept": "*/*",
            "accept-encoding": "identity",
            **basic_authorization(self._address),
            **clean_headers(headers or {}),
        }
        self._proxy = proxy_for(self._address)
        self._timeout = timeout
        self._max_bytes = max_bytes
        self._secret_values = [*secrets, *credentials(self._address, self._headers), *self._proxy_secrets()]
        self.secrets = Secrets(self._secret_values)
        self._url = _httpx_url(self._address)
        # A transport for each request in flight: a shared one scans all its connections at every request.
        # Making the first now keeps imports and certificates out of the first latency.
        self._idle = [self._new_transport()]
        for log in _TRANSPORT_LOGS:
            log.addFilter(self.secrets)

    async def __aenter__(self) -> Connection:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()
        for log in _TRANSPORT_LOGS:
            log.removeFilter(self.secrets)

    async def request(
        self,
        read: Callable[[Response], Awaitable[T]],
        *,
        json: object = None,
        content: bytes | None = None,
        method: str = "POST",
        url: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> T:
        """Send one request and return what `read` makes of a 2xx response, or raise `EndpointError`.

        `url` is another address on the same host and port. Errors that `read` raises lose their secrets too.
        """
        import httpx

        target = self._url if url is None else _httpx_url(parse_address(url))
        if (target.scheme, target.netloc) != (self._url.scheme, self._url.netloc):
            raise InputError(f"{public_url(str(target))} is not on the server that these credentials are for")
        sent = {**self._headers, **clean_headers(headers or {})}
        if json is not None:
            content = jsonlib.dumps(json, ensure_ascii=False).encode("utf-8", "backslashreplace")
            sent.setdefault("content-type", "application/json")
        request = httpx.Request(
            method,
            target,
            headers=[(name.encode(), value.encode()) for name, value in sent.items()],
            content=content,
            # Ahead of the deadline, so that a host that never answers is unreachable, not slow.
            extensions={"timeout": {"connect": min(_LONGEST_CONNECT, 0.9 * self._timeout)}},
        )
        try:
            return await within(self._timeout, self._exchange(request, read))
        except EndpointError as error:
            failure = error
        except (httpx.HTTPError, OSError) as fault:
            failure = transport_error(fault)
        # A new error, raised outside the handlers, so that no chained exception holds the server's words.
        secrets = Secrets([*self._secret_values, *credentials(urlsplit(str(target)), sent)])
        raise _presentable(failure, str(target), secrets)

    async def _exchange(self, request: httpx.Request, read: Callable[[Response], Awaitable[T]]) -> T:
        transport = self._idle.pop() if self._idle else self._new_transport()
        try:
            raw = await transport.handle_async_request(request)
            try:
                response = Response(raw, self._max_bytes)
                if not raw.is_success:
                    raise status_error(response.status, response.headers, json_or_text(await response.text()))
                value = await read(response)
            finally:
                await raw.aclose()
        except BaseException:
            await transport.aclose()
            raise
        self._idle.append(transport)
        return value

    def _new_transport(self) -> httpx.AsyncHTTPTransport:
        import httpx

        try:
            return httpx.AsyncHTTPTransport(verify=self._tls, proxy=self._proxy)
        except ImportError:
            cause = "it needs the package socksio"
        except (ValueError, httpx.InvalidURL):
            cause = "it is not an http, https or socks5 address"
        raise InputError(f"cannot use the environment's proxy {public_url(self._proxy or '')}: {cause}")

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        import httpx

        # Loading the certificates is the larger part of start-up, and plain HTTP needs none.
        if self._address.scheme == "http":
            return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        return httpx.create_ssl_context()

    def _proxy_secrets(self) -> list[str]:
        try:
            return list(credentials(urlsplit(self._proxy or ""), {}))
        except ValueError:
            return []  # such a proxy is never used


def _presentable(error: EndpointError, url: str, secrets: Secrets) -> EndpointError:
    # Hide before cutting, or half a key could be left.
    message = secrets.hide(error.message)
    line = re.sub(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+", " ", message[:_LONGEST_MESSAGE]).strip()
    place = secrets.hide_in_answer(public_url(url))
    return EndpointError(
        error.kind,
        f"{place}: {line}{'...' if len(message) > _LONGEST_MESSAGE else ''}",
        retryable=error.retryable,
        retry_after=error.retry_after,
        status=error.status,
        code=error.code and secrets.hide(error.code),
        parameter=error.parameter and secrets.hide(error.parameter),
    )


def _httpx_url(address: SplitResult) -> httpx.URL:
    import httpx

    url = address._replace(netloc=address.netloc.rpartition("@")[2], fragment="").geturl()
    try:
        return httpx.URL(url)
    except (httpx.InvalidURL, UnicodeError):
        raise InputError(f"{public_url(url)!r} is not a valid address") from None
