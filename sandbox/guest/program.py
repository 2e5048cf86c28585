"""The process of a program whose functions are called: it loads the source, then answers the tester.

Nothing here is trusted. The program can rewrite all of it, and gains no more than the choice of its replies.
"""

from __future__ import annotations

import os
import socket
import sys
import types
from typing import Any

from . import failures, values
from .status import Status
from .wire import Channel, pack

# The name that human-eval compiles under, which shows in its messages about syntax errors.
FILE_NAME = "<string>"

_REHEARSALS = 12
_OUT_OF_MEMORY = pack(["failed", failures.describe(MemoryError())])


def serve(brief: dict[str, Any], descriptor: int) -> None:
    """Returns when the tester hangs up."""
    channel = Channel(descriptor)
    program = _Program()
    try:
        channel.send(program.load(brief["source"], brief["entry_point"], brief["wanted"]))
        while True:
            channel.send(program.answer(*channel.receive()))
    except MemoryError:
        os.write(descriptor, _OUT_OF_MEMORY)
    except EOFError:
        pass


def rehearse() -> None:
    """Serve a program here in the fork server, so that no child pays for warming up the interpreter's caches."""
    source = "from typing import List\ndef f(x: List[int], y):\n    return [y * a for a in sorted(x) if a]"
    call = pack(["call", 0, ["tuple", ["tuple", ["list", 2, 1], "y"], ["tuple"]]])
    for _ in range(_REHEARSALS):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            theirs.send(call)
            theirs.shutdown(socket.SHUT_WR)
            serve({"source": source, "entry_point": "f", "wanted": []}, ours.fileno())


class _Program:
    def __init__(self) -> None:
        module = sys.modules[failures.PROGRAM_MODULE] = types.ModuleType(failures.PROGRAM_MODULE)
        self._namespace = module.__dict__
        self._handles: list[Any] = []

    def load(self, source: str, entry_point: str | None, wanted: list[str]) -> list[Any]:
        """Run the source, and hand over the entry point and whichever of the `wanted` names it defines."""
        status: Status | None = Status.SYNTAX_ERROR
        try:
            code = compile(source, FILE_NAME, "exec", dont_inherit=True)
            status = None
            exec(code, self._namespace)
            found = {name: self._namespace[name] for name in wanted if name in self._namespace}
            if entry_point is not None:
                status = Status.MISSING_ENTRY_POINT
                found[entry_point] = self._function(entry_point)
            encoder = values.Encoder(self._lend)
            return ["loaded", {
                name: ["foreign", *self._lend(value)] if callable(value) else encoder.encode(value)
                for name, value in found.items()
            }]  # fmt: skip
        except BaseException as error:
            return ["failed", failures.describe(error, status)]

    def answer(self, request: str, target: Any, arguments: Any = None) -> list[Any]:
        if request == "test":
            return self._test(target)
        decoder = values.Decoder(self._handles.__getitem__)
        positional, named = decoder.decode(arguments)
        before = values.snapshot(decoder.mutables)
        try:
            subject = self._handles[target]
            result = next(subject) if request == "next" else subject(*positional, **dict(named))
            encoder = values.Encoder(self._lend, decoder.mutables)
            return ["returned", encoder.encode(result), encoder.encode_changes(before)]
        except BaseException as error:
            if request == "next" and isinstance(error, StopIteration):
                return ["exhausted"]
            failure = failures.describe(error)
            if failure.status is not Status.RUNTIME_ERROR:
                return ["failed", failure]
            encoder = values.Encoder(self._lend, decoder.mutables)
            arguments = encoder.encode(error.args)
            return ["raised", arguments, encoder.encode_changes(before), failure, failures.lineage(error)]

    def _function(self, entry_point: str) -> Any:
        namespace = self._namespace
        function = namespace[entry_point] if entry_point in namespace else eval(entry_point, namespace)
        if not callable(function):
            raise TypeError(f"{type(function).__name__!r} object is not callable")
        return function

    def _test(self, source: str) -> list[Any]:
        """Run tests that cannot cross the wall, beside the program."""
        try:
            exec(compile(source, FILE_NAME, "exec", dont_inherit=True), self._namespace)
        except BaseException as error:
            status = Status.WRONG_ANSWER if isinstance(error, AssertionError) else None
            return ["failed", failures.describe(error, status)]
        return ["returned", None, []]

    def _lend(self, value: Any) -> list[Any]:
        """Keep an object here, and describe it for the tester."""
        self._handles.append(value)
        try:
            truth = bool(value)
        except Exception:
            truth = True
        return [len(self._handles) - 1, type(value).__name__, truth, hasattr(type(value), "__next__")]
