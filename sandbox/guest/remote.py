"""The tester's view of a program: functions to call, and values that are checked as they arrive."""

from __future__ import annotations

import _thread
import reprlib
from contextlib import suppress
from typing import Any, Callable, Iterator, NoReturn

from . import failures, values, wire
from .failures import Failure
from .status import Status
from .value_types import tag_of
from .wire import Channel

# What the tester tells the supervisor on the way: that many calls have crossed, or how long this one may take.
CREDIT, CALL_LIMIT = "credit", "call limit"
CALLS_PER_CREDIT = 1000
# The program closed its end. The supervisor knows why.
GONE = Failure(Status.EARLY_EXIT)

_GARBLED = Failure(Status.RUNTIME_ERROR, None, "the program's reply was not a value")
_NO_ARGUMENTS = ["tuple", ["tuple"], ["tuple"]]
_MAX_SHOWN_CHARS = 300
# Quicker calls are not worth a word to the supervisor.
_SLOW_CALL_SECONDS = 0.02


class Ended(BaseException):
    """Unwinds the tests. Catching it changes nothing, since `RemoteProgram.ending` is already set."""


class RemoteProgram:
    def __init__(self, channel: Channel, namespace: dict[str, Any], supervisor: Channel) -> None:
        self.ending: Failure | None = None
        self.calls = 0
        self.has_given_data = False
        self._channel = channel
        self._namespace = namespace
        self._supervisor = supervisor
        self._lock = _thread.allocate_lock()
        # By id, with the object itself to keep that id in use.
        self._borrowed: dict[int, tuple[Any, int]] = {}
        self._raised: list[tuple[BaseException, Failure]] = []
        self._last_call: tuple[str, Callable[[], Any]] | None = None
        self._last_result: list[Any] = []

    def load(self) -> dict[str, Any]:
        """Wait for the program to load, and return the names that it hands over."""
        reply = self._exchange(None)
        try:
            decoder = values.Decoder(self._borrow)
            found = {str(name): decoder.decode(tree) for name, tree in reply[1].items()}
        except Exception as error:
            self._reject(error)
        for name, value in found.items():
            if isinstance(value, RemoteObject):
                value.__name__ = name
        self.has_given_data = not all(isinstance(value, RemoteObject) and value for value in found.values())
        return found

    def run_beside(self, tests: str) -> None:
        if self._exchange(["test", tests]) != ["returned", None, []]:
            self._end(_GARBLED)

    def call(self, name: str, handle: int, positional: tuple[Any, ...], named: dict[str, Any]) -> Any:
        encoder = values.Encoder(self._give_back)
        arguments = encoder.encode((positional, tuple(named.items())))
        self.note_call(
            name, lambda: values.Decoder(lambda _: values.Opaque("program", True)).decode(arguments)
        )
        if self.calls % CALLS_PER_CREDIT == 0:
            self._supervisor.send([CREDIT])
        result = self._outcome(self._exchange(["call", handle, arguments]), encoder.mutables)
        self._last_result = [result]
        return result

    def note_call(self, name: str, arguments: Callable[[], Any]) -> None:
        """`arguments` gives the positional ones and the named pairs, and is asked only after a failure."""
        self.calls += 1
        self._last_call, self._last_result = (name, arguments), []

    def forget_result(self) -> None:
        self._last_result = []

    def ask(self, request: list[Any]) -> None:
        # If the program has gone, what it said last is still there to be read.
        with suppress(EOFError):
            self._channel.send(request)

    def listen(self, seconds: float) -> str:
        """The text of the next reply, for which the program has that much time."""
        try:
            if self._channel.wait(_SLOW_CALL_SECONDS):
                return self._channel.receive_text()
            self._supervisor.send([CALL_LIMIT, seconds])
            text = self._channel.receive_text()
            self._supervisor.send([CALL_LIMIT, None])
        except EOFError:
            self._end(GONE)
        except Exception as error:
            self._reject(error)
        return text

    def result_of(self, text: str) -> Any:
        self.forget_result()
        result = self._outcome(self._checked(text), [], is_streamed=True)
        self._last_result = [result]
        return result

    def failure_behind(self, error: BaseException) -> Failure | None:
        """The program's own report, if `error` is one that it raised."""
        return next((failure for raised, failure in self._raised if raised is error), None)

    def last_call(self) -> tuple[str | None, str | None]:
        """The latest call as it was made, and what it returned, both as short text."""
        if self._last_call is None:
            return None, None
        name, arguments = self._last_call
        try:
            positional, named = arguments()
        except Exception:  # they may hold what the program returned earlier
            positional, named = [values.Opaque("program", True)], []
        shown = [*map(_show, positional), *(f"{key}={_show(value)}" for key, value in named)]
        returned = _cut(_show(self._last_result[0])) if self._last_result else None
        return f"{name}({_cut(', '.join(shown))})", returned

    def _exchange(self, request: list[Any] | None) -> list[Any]:
        with self._lock:
            if self.ending is not None:
                raise Ended
            if request is not None:
                self.ask(request)
            try:
                text = self._channel.receive_text()
            except EOFError:
                self._end(GONE)
            except Exception as error:
                self._reject(error)
            return self._checked(text)

    def _checked(self, text: str) -> list[Any]:
        try:
            reply = list(wire.parse(text))
            failure = failures.claimed(reply[1]) if reply[0] == "failed" else None
        except Exception as error:
            self._reject(error)
        if failure is not None:
            self._end(failure)
        return reply

    def _outcome(self, reply: list[Any], arguments: list[Any], is_streamed: bool = False) -> Any:
        try:
            decoder = values.Decoder(self._borrow, arguments)
            result = decoder.decode(reply[1])
            decoder.apply_changes(reply[2])
            if reply[0] == "returned":
                return result
            if reply[0] == "yielded" and is_streamed:
                return iter(result)
            raised = failures.rebuild(reply[4], result, self._namespace)
            self._raised.append((raised, failures.claimed(reply[3])))
        except Exception as error:
            self._reject(error)
        raise raised

    def _iterate(self, handle: int) -> Iterator[Any]:
        while True:
            reply = self._exchange(["next", handle, _NO_ARGUMENTS])
            if reply == ["exhausted"]:
                return
            yield self._outcome(reply, [])

    def _borrow(self, handle: int, type_name: str, truth: bool, is_iterator: bool) -> Any:
        handle = int(handle)
        stand_in = self._iterate(handle) if is_iterator else RemoteObject(self, handle, type_name, truth)
        self._borrowed[id(stand_in)] = (stand_in, handle)
        return stand_in

    def _give_back(self, value: Any) -> list[Any]:
        if id(value) not in self._borrowed:
            cause = (
                f"the tests pass a {type(value).__name__} object, which cannot be sent to a sealed program"
            )
            # Plain data is refused only for its depth, which an earlier result may have given it.
            is_earned = (self.calls > 0 or self.has_given_data) and tag_of(value) is not None
            self._end(Failure(Status.WRONG_ANSWER if is_earned else Status.HARNESS_ERROR, None, cause))
        return [self._borrowed[id(value)][1]]

    def _reject(self, error: Exception) -> NoReturn:
        self._end(failures.describe(error) if isinstance(error, MemoryError) else _GARBLED)

    def _end(self, failure: Failure) -> NoReturn:
        self.ending = self.ending or failure
        raise Ended


class RemoteObject(values.Opaque):
    def __init__(self, program: RemoteProgram, handle: int, type_name: str, truth: bool) -> None:
        super().__init__(str(type_name)[:_MAX_SHOWN_CHARS], bool(truth))
        self.__name__ = repr(self)
        self.program = program
        self.handle = handle

    def __call__(_self, *positional: Any, **named: Any) -> Any:  # a test may pass `self=`
        return _self.program.call(_self.__name__, _self.handle, positional, named)


class _Abridged(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = self.maxdict = self.maxdeque = 30
        self.maxstring = self.maxother = self.maxlong = 200
        self.maxlevel = 3

    def repr_int(self, value: int, level: int) -> str:
        return repr(value) if value.bit_length() < 600 else f"<integer of {value.bit_length()} bits>"

    def repr_generator(self, value: object, level: int) -> str:
        return "<iterator>"


_abridged = _Abridged()


def _show(value: Any) -> str:
    try:
        return _abridged.repr(value)
    except Exception:
        return f"<{type(value).__name__}>"


def _cut(text: str) -> str:
    return text if len(text) <= _MAX_SHOWN_CHARS else text[: _MAX_SHOWN_CHARS - 3] + "..."
