"""The process of a program whose functions are called: it loads the source, then answers the tester.

Nothing here is trusted. The program can rewrite all of it, and gains no more than the choice of its replies.
"""

from __future__ import annotations

import itertools
import marshal
import os
import socket
import sys
import time
import types
from typing import Any

from . import child, descriptors, failures, values
from .status import Status
from .wire import Channel, pack

# The name that human-eval compiles under, which shows in its messages about syntax errors.
FILE_NAME = "<string>"

_WARM_UP_RUNS = 12
_DIGESTIBLE = frozenset({dict, int, list, set, str, tuple})
_LARGE_BYTES = 4096
_MAX_STREAMED_ITEMS = 10**6
_OUT_OF_MEMORY = pack(["failed", failures.describe(MemoryError())])


def warm_up() -> None:
    """Serve a program here in the fork server, so that no child pays for warming up the interpreter's caches."""
    source = "from typing import List\ndef f(x: List[int], y):\n    return [y * a for a in sorted(x) if a]"
    child_config = marshal.dumps(
        {"source": source, "entry_point": "f", "wanted": [], "imports": [], "resources": []}
    )
    call = pack(["call", 0, ["tuple", ["tuple", ["list", 2, 1], "y"], ["tuple"]]])
    for _ in range(_WARM_UP_RUNS):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            theirs.send(call)
            theirs.shutdown(socket.SHUT_WR)
            Program().serve(descriptors.memory_file(child_config), ours.fileno(), os.dup(1))


class Program:
    """Made once by the fork server, so that each child inherits an unused one."""

    def __init__(self) -> None:
        module = sys.modules[failures.PROGRAM_MODULE] = types.ModuleType(failures.PROGRAM_MODULE)
        self._namespace = module.__dict__
        self._handles: list[Any] = []

    def serve(self, config_file: int, tester: int, output: int, ready: int | None = None) -> None:
        """Returns when the tester hangs up. The standard input stays /dev/null."""
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.close(output)
        child_config = child.begin(config_file, ready)
        channel = Channel(tester)
        try:
            channel.send(
                self._load(child_config["source"], child_config["entry_point"], child_config["wanted"])
            )
            while True:
                request, *details = channel.receive()
                if request == "each":
                    self._call_each(channel, *details)
                else:
                    channel.send(self._answer(request, *details))
        except MemoryError:
            os.write(tester, _OUT_OF_MEMORY)
        except EOFError:
            pass

    def _load(self, source: str, entry_point: str | None, wanted: list[str]) -> list[Any]:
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

    def _answer(self, request: str, target: Any, arguments: Any = None) -> list[Any]:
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
            return self._raised(error, decoder.mutables, before)

    def _call_each(self, channel: Channel, target: int, request: dict[str, Any]) -> None:
        """The other end of `batch.Batch`."""
        import binascii

        function, start, in_full = self._handles[target], request["start"], request["in_full"]
        for index, arguments in enumerate(
            marshal.loads(binascii.a2b_base64(request["inputs"]))[start:], start
        ):
            started = time.process_time() if request["timed"] else 0.0
            try:
                reply = self._streamed(function(*arguments), in_full is True or index in in_full)
            except BaseException as error:
                reply = self._raised(error, [], [])
            if request["timed"]:
                # With the encoding, since a limit that is scaled from this has to cover that too.
                channel.send(time.process_time() - started)
            channel.send(reply)

    def _streamed(self, result: Any, in_full: bool) -> list[Any]:
        kind = "returned"
        if type(result) in _DIGESTIBLE:
            digest = None if in_full else _digest_if_large(result)
            if digest is not None:
                return ["digest", digest]
        elif hasattr(type(result), "__next__"):
            # Nobody can ask for the next item while results are streaming.
            kind, result = "yielded", list(itertools.islice(result, _MAX_STREAMED_ITEMS))
        return [kind, values.Encoder(self._lend).encode(result), []]

    def _raised(self, error: BaseException, arguments: list[Any], before: list[list[Any]]) -> list[Any]:
        failure = failures.describe(error)
        if failure.status is not Status.RUNTIME_ERROR:
            return ["failed", failure]
        encoder = values.Encoder(self._lend, arguments)
        return [
            "raised",
            encoder.encode(error.args),
            encoder.encode_changes(before),
            failure,
            failures.lineage(error),
        ]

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


def _digest_if_large(result: Any) -> str | None:
    try:
        # The last version in which equal values have equal bytes.
        content = marshal.dumps(result, 2)
    except ValueError:
        return None
    if len(content) <= _LARGE_BYTES:
        return None
    import hashlib

    return hashlib.sha256(content).hexdigest()
