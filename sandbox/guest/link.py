"""The tester's end of the socket to a program. Every reply is checked, and the first bad one ends the tests."""

from __future__ import annotations

import _thread
from contextlib import suppress
from typing import Any, NoReturn

from . import failures, wire
from .failures import Failure
from .status import Status
from .wire import Channel

# What the tester tells the supervisor on the way: what crossing has cost, or how long this call may take.
CREDIT, CALL_LIMIT = "credit", "call limit"
# The program closed its end. The supervisor knows why.
GONE = Failure(Status.EARLY_EXIT)
GARBLED = Failure(Status.RUNTIME_ERROR, None, "the program's reply was not a value")

# What a request costs each side, beyond a plain call. A reply's size earns nothing, as the program chooses it.
_SECONDS_PER_REQUEST, _SECONDS_PER_BYTE = 100e-6, 60e-9
_CREDIT_STEP_SECONDS = 0.05
# Quicker calls are not worth a word to the supervisor.
_SLOW_CALL_SECONDS = 0.02


class Ended(BaseException):
    """Unwinds the tests. Catching it changes nothing, since `Link.ending` is already set."""


class Link:
    def __init__(self, channel: Channel, supervisor: Channel) -> None:
        self.ending: Failure | None = None
        self.has_credit = False
        """Whether the program's time limit was raised to pay for the crossing."""
        self._channel = channel
        self._supervisor = supervisor
        self._lock = _thread.allocate_lock()
        self._cost = 0.0

    def exchange(self, request: list[Any] | None) -> list[Any]:
        with self._lock:
            if self.ending is not None:
                raise Ended
            if request is not None:
                self._pay_for(self.ask(request))
            try:
                text = self._channel.receive_text()
            except EOFError:
                self.end(GONE)
            except Exception as error:
                self.reject(error)
            return self.parsed(text)

    def ask(self, request: list[Any]) -> int:
        """Returns the request's size."""
        frame = wire.pack(request)
        # If the program has gone, what it said last is still there to be read.
        with suppress(ConnectionError):
            wire.write_all(self._channel.descriptor, frame)
        return len(frame)

    def listen(self, seconds: float) -> str:
        """The text of the next reply, for which the program has that much time."""
        try:
            if self._channel.wait(_SLOW_CALL_SECONDS):
                return self._channel.receive_text()
            self._supervisor.send([CALL_LIMIT, seconds])
            text = self._channel.receive_text()
            self._supervisor.send([CALL_LIMIT, None])
        except EOFError:
            self.end(GONE)
        except Exception as error:
            self.reject(error)
        return text

    def parsed(self, text: str) -> list[Any]:
        try:
            message = wire.parse(text)
        except Exception as error:
            self.reject(error)
        return self.checked(message)

    def checked(self, message: Any) -> list[Any]:
        try:
            reply = list(message)
            failure = failures.claimed(reply[1]) if reply[0] == "failed" else None
        except Exception as error:
            self.reject(error)
        if failure is not None:
            self.end(failure)
        return reply

    def reject(self, error: Exception) -> NoReturn:
        self.end(failures.describe(error) if isinstance(error, MemoryError) else GARBLED)

    def end(self, failure: Failure) -> NoReturn:
        self.ending = self.ending or failure
        raise Ended

    def _pay_for(self, size: int) -> None:
        self._cost += _SECONDS_PER_REQUEST + size * _SECONDS_PER_BYTE
        if self._cost >= _CREDIT_STEP_SECONDS:
            self._supervisor.send([CREDIT, self._cost])
            self._cost, self.has_credit = 0.0, True
