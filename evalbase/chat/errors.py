"""The ways in which a call to an endpoint fails."""

from __future__ import annotations

from enum import Enum

from sandbox.errors import HarnessError


class ErrorKind(str, Enum):
    TIMEOUT = "timeout"  # no whole reply within the deadline
    UNREACHABLE = "unreachable"  # no connection, or it broke
    BUSY = "busy"  # rate-limited or overloaded: send less at once
    QUOTA = "quota"  # out of credit: stop, and resume later
    CONFIG = "config"  # wrong key, address, model or certificate: every request will fail
    REJECTED = "rejected"  # this request was refused (too long, filtered); others may work
    SERVER = "server"  # the server reported a fault of its own
    MALFORMED = "malformed"  # the reply cannot be read, holds no answer or is too large


_PASSING = {ErrorKind.UNREACHABLE, ErrorKind.BUSY, ErrorKind.SERVER, ErrorKind.MALFORMED}


class EndpointError(HarnessError):
    """A failed call. `retryable` follows from the kind unless it is given."""

    def __init__(
        self,
        kind: ErrorKind,
        message: str,
        *,
        retryable: bool | None = None,
        retry_after: float | None = None,
        status: int | None = None,
        code: str | None = None,
        parameter: str | None = None,
    ):
        super().__init__(kind, message)
        self.kind = kind
        self.message = message
        self.retryable = kind in _PASSING if retryable is None else retryable
        self.retry_after = retry_after  # seconds that the server asked us to wait
        self.status = status  # the HTTP status
        self.code = code  # the server's `error.code`
        self.parameter = parameter  # the server's `error.param`
        self.retries = 0  # made before giving up

    def __str__(self) -> str:
        return self.message
