"""Turn an HTTP status, an error body or a transport fault into an `EndpointError`."""

from __future__ import annotations

import json
import math
import re
import ssl
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from evalbase.chat.errors import EndpointError, ErrorKind

_KIND_OF_STATUS = {
    **dict.fromkeys((401, 403, 404, 405, 407, 410), ErrorKind.CONFIG),
    **dict.fromkeys((408, 409), ErrorKind.SERVER),
    **dict.fromkeys((429, 503, 529), ErrorKind.BUSY),
    402: ErrorKind.QUOTA,
}
# The server's `error.code` or `error.type` is more exact than its status, which may even be 200.
_KIND_OF_CODE = {
    **dict.fromkeys(("insufficient_quota", "billing_hard_limit_reached"), ErrorKind.QUOTA),
    **dict.fromkeys(("invalid_api_key", "authentication_error", "model_not_found"), ErrorKind.CONFIG),
    **dict.fromkeys(("rate_limit_exceeded", "rate_limit_error", "overloaded_error"), ErrorKind.BUSY),
    **dict.fromkeys(("context_length_exceeded", "content_filter"), ErrorKind.REJECTED),
}
_OUT_OF_CREDIT = re.compile(r"insufficient (?:balance|credit)|余额不足|欠费", re.IGNORECASE)
# DashScope gives its throttle the code of a spent quota, and only the help page that it names tells them apart.
_PER_MINUTE = re.compile(r"#token-limit|per[ -]min|\b[TR]PM\b|每分钟", re.IGNORECASE)


def status_error(status: int, headers: Mapping[str, str], body: object) -> EndpointError:
    """The error for a response that is not a 2xx, given its JSON or text. It quotes the server, secrets and all."""
    headers = {name.lower(): value for name, value in headers.items()}
    error = _reported(body, _kind_of_status(status), f"HTTP {status}")
    if 300 <= status < 400:
        target = headers.get("location", "another address").partition("?")[0]
        error = EndpointError(
            ErrorKind.CONFIG, f"HTTP {status}: redirects to {target}, which is not followed"
        )
    error.status = status
    error.retry_after = _retry_after(headers)
    if headers.get("x-should-retry") in ("true", "false") and error.kind is not ErrorKind.QUOTA:
        error.retryable = headers["x-should-retry"] == "true"
    return error


def body_error(document: object) -> EndpointError | None:
    """The error that a parsed body or stream chunk reports in spite of its 200, if any."""
    if not isinstance(document, dict) or not (document.get("error") or document.get("object") == "error"):
        return None
    code = str(_details(document).get("code"))
    kind = _kind_of_status(int(code)) if re.fullmatch("[45][0-9][0-9]", code) else ErrorKind.SERVER
    return _reported(document, kind, "the reply reports an error")


def transport_error(fault: Exception) -> EndpointError:
    """The error for an exception that httpx or a socket raised."""
    import httpx

    cause: BaseException | None = fault
    while cause is not None:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return EndpointError(ErrorKind.CONFIG, f"the certificate is not trusted: {cause.verify_message}")
        if isinstance(cause, ssl.SSLError) and getattr(cause, "reason", "") == "WRONG_VERSION_NUMBER":
            return EndpointError(ErrorKind.CONFIG, "the server does not speak TLS; try http://")
        cause = cause.__cause__ or cause.__context__
    detail = str(fault) or type(fault).__name__
    if isinstance(fault, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError):
        return EndpointError(ErrorKind.UNREACHABLE, f"cannot connect: {detail}")
    if isinstance(fault, httpx.TimeoutException):
        return EndpointError(ErrorKind.TIMEOUT, "no complete reply in time")
    if isinstance(fault, httpx.DecodingError):
        return EndpointError(ErrorKind.MALFORMED, f"cannot decode the reply: {detail}")
    if isinstance(fault, httpx.LocalProtocolError | httpx.UnsupportedProtocol):
        return EndpointError(ErrorKind.CONFIG, "the request is not valid HTTP; check the address and headers")
    return EndpointError(ErrorKind.UNREACHABLE, f"the connection broke: {detail}")


def _kind_of_status(status: int) -> ErrorKind:
    return _KIND_OF_STATUS.get(status, ErrorKind.SERVER if status >= 500 else ErrorKind.REJECTED)


def _details(document: object) -> dict[str, Any]:
    if isinstance(document, list) and len(document) == 1:
        document = document[0]
    if isinstance(document, dict):
        document = document.get("error") or document
    return document if isinstance(document, dict) else {"message": document}


def _reported(document: object, kind: ErrorKind, heading: str) -> EndpointError:
    details = _details(document)
    said = details.get("message", details.get("detail", details))
    text = said if isinstance(said, str) else json.dumps(said, ensure_ascii=False)
    code, parameter = details.get("code"), details.get("param")
    if kind is ErrorKind.BUSY and _OUT_OF_CREDIT.search(text):
        kind = ErrorKind.QUOTA
    if kind is ErrorKind.BUSY and _PER_MINUTE.search(text):
        return EndpointError(kind, f"{heading}: {text}", code=None if code is None else str(code))
    return EndpointError(
        _KIND_OF_CODE.get(str(code)) or _KIND_OF_CODE.get(str(details.get("type"))) or kind,
        f"{heading}: {text}" if said else heading,
        code=None if code is None else str(code),
        parameter=parameter if isinstance(parameter, str) and parameter else None,
    )


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        try:
            seconds = float(headers[name]) / per_second
        except (KeyError, ValueError):
            continue
        if math.isfinite(seconds) and seconds >= 0:
            return seconds
    try:
        date = parsedate_tz(headers.get("retry-after", ""))
        return max(0.0, mktime_tz(date) - time.time()) if date else None
    except (ValueError, OverflowError, IndexError):
        return None
