"""The tester's view of a program: its names, calls to it, and the values and objects that come back."""

from __future__ import annotations

import re
import sys
from typing import Any, Callable, Container, Generator, NoReturn

from . import abridging, failures, handles, values
from .exceptions import Rebuilder
from .failures import Failure
from .handles import Handle, Reference
from .link import GARBLED, Link
from .operations import AWAITABLE, EXCEPTION_CLASS, OPERATORS, QUESTIONS
from .status import Status
from .value_types import tag_of

UNSENDABLE = "Unsendable"

CLASS_NAME = re.compile(r"[A-Z][A-Za-z0-9]*")
# An iterator is advanced one item at a time, as in one process, until it has proved long.
_SINGLE_ITEMS, _MAX_ITEMS_AT_ONCE = 256, 4096
_MAX_RESULTS = 100_000
_MAX_NAME_CHARS = 100
_STREAMS = ("stdout", "stderr")
_USUAL_RECURSION_LIMIT = sys.getrecursionlimit()


class RemoteProgram:
    def __init__(self, link: Link, tests: dict[str, Any], namespace: dict[str, Any]) -> None:
        self.link = link
        self.scopes = [namespace]
        """Where the tests' own classes are looked for. A runner adds its modules."""
        self.calls = 0
        self.has_given_data = False
        self.is_over = False
        self.difference: str | None = None
        """The first thing that crossed otherwise than as a plain value."""
        self.questions: set[str] = set()
        self._shared = tests["shared_classes"]
        self._allowed = tests["questions"]
        self._plain_results = tests["plain_results"]
        self._gave_plain: set[str] = set()
        self._gave_objects: set[str] = set()
        self._origin, self._is_plain_due = "", False
        self._impostors: set[int] = set()
        """Objects that came where plain data was due, and all that came from those."""
        self._exceptions = Rebuilder(self._find_in_tests, tests["expected_exceptions"])
        self._expects_exit = "SystemExit" in tests["expected_exceptions"]
        self._classes: dict[str, type] = {}
        self._stand_ins: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}
        self._raised: list[tuple[BaseException, Failure]] = []
        self._last_call: tuple[str, Callable[[], Any]] | None = None
        self._last_result: list[Any] = []
        self._kept_call: tuple[str | None, str | None] | None = None

    def load(self, asked: Container[str]) -> dict[str, Any]:
        """Wait for the program to load, and return the names that it hands over.

        A name decides what an object's results may be asked, so only those that the tests use are given to one.
        """
        reply = self.link.exchange(None)
        try:
            decoder = self._decoder()
            found = {name: decoder.decode(tree) for name, tree in reply[1].items()}
        except Exception as error:
            self.link.reject(error)
        found = {name: _named(value, name) if name in asked else value for name, value in found.items()}
        self.has_given_data = not all(
            isinstance(value, Handle) and value.__reference__.truth for value in found.values()
        )
        if not self.has_given_data:
            self.difference = None
        return found

    def lookup(self, name: str) -> Any:
        """One of the program's globals, as it is now. Raises AttributeError."""
        self.has_given_data, difference = True, self.difference
        value = _named(self._request("lookup", 0, (name,), {}), name)
        if callable(value):
            self.difference = difference
        return value

    def run_beside(self, request: dict[str, Any], results: list[Any]) -> None:
        """Have the program run the tests itself. Results are sent as they come, so that a timeout loses none."""
        reply = self.link.exchange(["test", request])
        while reply[0] == "result" and len(results) < _MAX_RESULTS:
            results.append([str(part)[: failures.MAX_TEXT_CHARS] for part in reply[1:4]])
            reply = self.link.exchange(None)
        if reply != ["returned", None, []]:
            self.link.end(GARBLED)

    def call(self, reference: Reference, positional: tuple[Any, ...], named: dict[str, Any]) -> Any:
        # It may be a field of plain data, which the tests take for a method.
        if (positional or named) and not reference.name and reference.number in self._impostors:
            self.refuse(reference, "__call__")
        result = self._request(
            "call", reference.number, positional, named, reference.name or f"<{reference.type_name} object>"
        )
        self._last_result = [result]
        if isinstance(result, Handle) and CLASS_NAME.fullmatch(reference.name):
            handles.rename(result, is_constructed=True)
        return result

    def operate(self, reference: Reference, operation: str, *arguments: Any) -> Any:
        if self.is_over:  # a verdict is being worded, and the program may be dead
            raise RuntimeError("the tests have ended")
        self.has_given_data = True
        return self._request(operation, reference.number, arguments, {})

    def may_ask(self, reference: Reference, question: str, arguments: tuple[Any, ...] = ()) -> bool:
        """Whether an object may be given a value of the tests' for this method or operator."""
        self.questions.add(question)
        if reference.number in self._impostors:
            return False
        if self._allowed is not None:
            return self._allowed is True or question in self._allowed
        if question in OPERATORS and question != "__contains__":
            return all(isinstance(argument, Handle) for argument in arguments)
        return reference.is_constructed or question not in QUESTIONS

    def refuse(self, reference: Reference, question: str) -> NoReturn:
        self.difference = (
            f"the tests use `{question[:100]}` on an object of its own, which could answer as it likes"
        )
        self.link.end(Failure(Status.WRONG_ANSWER))

    def note_call(self, name: str, arguments: Callable[[], Any]) -> None:
        """`arguments` gives the positional ones and the named pairs, and is asked only after a failure."""
        self.calls += 1
        self._last_call, self._last_result = (name, arguments), []

    def forget_result(self) -> None:
        self._last_result = []

    def result_of(self, text: str) -> Any:
        """Of a reply in a stream."""
        self.forget_result()
        result = self._outcome(self.link.parsed(text), [], is_streamed=True)
        self._last_result = [result]
        return result

    def failure_behind(self, error: BaseException) -> Failure | None:
        """The program's own report, if `error` is one that it raised."""
        return next((failure for raised, failure in self._raised if raised is error), None)

    def report(self) -> dict[str, Any]:
        """How far the run was from plain values and plain calls."""
        costly = "its calls took long to cross between the two processes" if self.link.has_credit else None
        return {
            "difference": self.difference or costly,
            "is_costly": bool(costly),
            "questions": sorted(self.questions),
            "plain_results": sorted(self._gave_plain - self._gave_objects),
        }

    def keep_last_call(self) -> None:
        """A runner goes on after a test fails, and the verdict is to quote the call that failed first."""
        self._kept_call = self.last_call()

    def last_call(self) -> tuple[str | None, str | None]:
        """The latest call as it was made, and what it returned, both as short text."""
        if self._kept_call is not None or self._last_call is None:
            return self._kept_call or (None, None)
        name, arguments = self._last_call
        try:
            positional, named = arguments()
        except Exception:  # they may hold what the program returned earlier
            positional, named = [values.Opaque("program", True)], []
        returned = abridging.shown_value(self._last_result[0]) if self._last_result else None
        return abridging.shown_call(name, positional, named), returned

    def _request(
        self, operation: str, number: int, positional: tuple[Any, ...], named: dict[str, Any], name: str = ""
    ) -> Any:
        """With a `name` it counts as a call, which a verdict may quote."""
        encoder = values.Encoder(self._give_back, shared=self._shared)
        arguments = encoder.encode((positional, tuple(named.items())))
        if self._shared:
            self._classes.update((type(value).__name__, type(value)) for value in encoder.mutables)
        if name:
            self.note_call(
                name,
                lambda: values.Decoder(
                    lambda _: values.Opaque("program", True), (), values.bare_class
                ).decode(arguments),
            )
        origin = self._origin = _origin_of(operation, positional, name)
        self._is_plain_due = origin in self._plain_results or (
            number in self._impostors and operation != "lookup"
        )
        reply = self._exchange([operation, number, arguments])
        if reply[0] == "exhausted" and operation in ("__next__", "await"):
            raise StopIteration if operation == "__next__" else StopAsyncIteration
        result = self._outcome(reply, encoder.mutables)
        if result is not None:
            self._gave_plain.add(origin)
        return result

    def _exchange(self, request: list[Any]) -> list[Any]:
        """The program follows the tests' recursion limit, and prints to the streams that they capture."""
        captured = [name for name in _STREAMS if getattr(sys, name) is not getattr(sys, f"__{name}__")]
        if not captured and sys.getrecursionlimit() == _USUAL_RECURSION_LIMIT:
            return self.link.exchange(request)
        reply = self.link.exchange(["in context", sys.getrecursionlimit(), captured, request])
        try:
            texts = [str(reply[2][name]) for name in captured]
            reply = self.link.checked(reply[1])
        except Exception as error:
            self.link.reject(error)
        for name, text in zip(captured, texts):
            getattr(sys, name).write(text)
        return reply

    def _outcome(self, reply: list[Any], arguments: list[Any], is_streamed: bool = False) -> Any:
        try:
            # While replies are streaming, the program answers no question about an object.
            decoder = values.Decoder(opaque) if is_streamed else self._decoder(arguments)
            result = decoder.decode(reply[1])
            decoder.apply_changes(reply[2])
            if reply[0] == "returned":
                if reply[3:]:
                    self._note(
                        f"its {str(reply[3])[:_MAX_NAME_CHARS]} object reached the tests as a plain value"
                    )
                return result
            if reply[0] == "yielded" and is_streamed:
                return iter(result)
            failure = failures.claimed(reply[3])
            fields = decoder.decode(reply[5]) if reply[5:] else {}
            raised = self._exceptions.rebuild(reply[4], result, fields, failure.message)
        except Exception as error:
            self.link.reject(error)
        if failure.status is Status.EARLY_EXIT and not self._expects_exit:
            self.link.end(failure)
        self._raised.append((raised, failure))
        raise raised

    def _decoder(self, arguments: list[Any] | tuple[()] = ()) -> values.Decoder:
        return values.Decoder(self._borrow, arguments, self._class_of)

    def _class_of(self, name: str) -> type:
        if name not in self._shared:
            raise ValueError("not a shared class")
        found = self._classes.get(name) or self._find_in_tests(name)
        return found if isinstance(found, type) else values.bare_class(name)

    def _find_in_tests(self, name: str) -> Any:
        return next((scope[name] for scope in reversed(self.scopes) if name in scope), None)

    def _borrow(
        self, number: int, type_name: str, truth: bool, kind: Any, details: Any = ("__call__",)
    ) -> Any:
        number, type_name = int(number), str(type_name)[:_MAX_NAME_CHARS]
        self._note(f"its {type_name} object stayed in its own process, where it equals nothing")
        self._gave_objects.add(self._origin)
        if self._is_plain_due:
            self._impostors.add(number)
        if number not in self._stand_ins:
            stand_in: Any
            if kind == EXCEPTION_CLASS:
                stand_in = self._exceptions.own_class(details)
            elif kind:
                stand_in = self._await(number) if kind == AWAITABLE else self._iterate(number)
            else:
                stand_in = handles.new_handle(Reference(self, number, type_name, bool(truth)), details)
            self._stand_ins[number], self._numbers[id(stand_in)] = stand_in, number
        return self._stand_ins[number]

    async def _await(self, number: int) -> Any:
        return self._request("await", number, (), {})

    def _iterate(self, number: int) -> Generator[Any, Any, None]:
        count, sent = 0, None
        while True:
            if count >= _SINGLE_ITEMS and sent is None:
                items = self._request("read ahead", number, (min(count, _MAX_ITEMS_AT_ONCE),), {})
                count += len(items)
                yield from items
            try:
                item = self._request("__next__", number, () if sent is None else (sent,), {})
            except StopIteration:
                return
            count = count + 1 if sent is None else 0
            sent = yield item

    def _give_back(self, value: Any) -> list[Any]:
        if isinstance(value, Handle):
            return [value.__reference__.number]
        if id(value) in self._numbers:
            return [self._numbers[id(value)]]
        cause = f"the tests pass a {type(value).__name__} object, which cannot be sent to a sealed program"
        self.difference = cause
        # Plain data is refused only for its depth, which an earlier result may have given it.
        is_earned = (self.calls > 0 or self.has_given_data) and tag_of(value) is not None
        status, exception = (Status.WRONG_ANSWER, None) if is_earned else (Status.HARNESS_ERROR, UNSENDABLE)
        return self.link.end(Failure(status, exception, cause))

    def _note(self, difference: str) -> None:
        self.difference = self.difference or difference


def _origin_of(operation: str, positional: tuple[Any, ...], name: str) -> str:
    """A request in the tests' own words. The name of a type is left out, since the program chooses that."""
    if operation in ("getattr", "lookup"):
        return f".{positional[0]}"
    return f"{name.partition('<')[0]}()" if operation == "call" else operation


def _named(value: Any, name: str) -> Any:
    if not isinstance(value, Handle):
        return value
    if callable(value) and value.__reference__.name not in ("", name):
        return handles.alias(
            value, name=name
        )  # or else a function could pass for a class of the tests' naming
    handles.rename(value, name=name)
    return value


def opaque(number: int, type_name: str, truth: bool, *_: Any) -> values.Opaque:
    return values.Opaque(str(type_name)[:_MAX_NAME_CHARS], bool(truth))
