"""The process of a program whose functions are called: it loads the source, then answers the tester.

Nothing here is trusted. The program can rewrite all of it, and gains no more than the choice of its replies.
"""

from __future__ import annotations

import builtins
import io
import itertools
import marshal
import os
import socket
import sys
import time
import types
from contextlib import suppress
from typing import Any, Iterator

from . import child, descriptors, exceptions, failures, operations, values
from .status import Status
from .wire import Channel, pack

# The name that human-eval compiles under, which shows in its messages about syntax errors.
FILE_NAME = "<string>"

_WARM_UP_RUNS = 12
_DIGESTIBLE = frozenset({dict, int, list, set, str, tuple})
_LARGE_BYTES = 4096
_MAX_STREAMED_ITEMS = 10**6
_IMMUTABLE = frozenset({bool, float, int, str, type(None)})
_READ_AHEAD_SECONDS = 0.005
_BUILT_IN_OPERATIONS = ("getattr", "setattr", "delattr", "repr", "str")
_ENDS = {"__next__": StopIteration, "await": StopAsyncIteration}
_OUT_OF_MEMORY = pack(["failed", failures.describe(MemoryError())])


def warm_up() -> None:
    """Serve a program here in the fork server, so that no child pays for warming up the interpreter's caches."""
    source = "from typing import List\ndef f(x: List[int], y):\n    return [y * a for a in sorted(x) if a]"
    tests: dict[str, Any] = {"entry_point": "f", "wanted": [], "shared_classes": {}, "module": None}
    child_config = marshal.dumps({**tests, "source": source, "preamble": "", "imports": [], "resources": []})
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
        self._module = sys.modules[failures.PROGRAM_MODULE] = types.ModuleType(failures.PROGRAM_MODULE)
        self._namespace = self._module.__dict__
        self._objects: list[Any] = []
        self._numbers: dict[int, int] = {}
        self._shared: dict[str, str] = {}
        self._lent_classes: dict[str, Any] = {"__name__": failures.PROGRAM_MODULE}
        self._loop: Any = None

    def serve(self, config_file: int, tester: int, output: int, ready: int | None = None) -> None:
        """Returns when the tester hangs up. The standard input stays /dev/null."""
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.close(output)
        child_config = child.begin(config_file, ready)
        channel = Channel(tester)
        self._shared = child_config["shared_classes"]
        if child_config["module"] is not None:
            self._become(child_config["module"], child_config["source"])
        try:
            channel.send(self._load(child_config))
            while True:
                request, *details = channel.receive()
                if request == "each":
                    self._call_each(channel, *details)
                elif request == "test":
                    channel.send(self._test(channel, *details))
                elif request == "in context":
                    channel.send(self._answer_in_context(*details))
                else:
                    channel.send(self._answer(request, *details))
        except MemoryError:
            os.write(tester, _OUT_OF_MEMORY)
        except EOFError:
            pass

    def _become(self, name: str, source: str) -> None:
        """A module that tests can import and patch by its name, and whose source `inspect` finds."""
        import linecache

        sys.modules[name] = self._module
        if os.listdir():  # the problem's files, among which may be modules for the program to import
            sys.path.append(os.getcwd())
        self._namespace.update(__name__=name, __file__=os.path.abspath(f"{name}.py"))
        file = self._namespace["__file__"]
        linecache.cache[file] = (len(source), None, source.splitlines(True), file)

    def _load(self, child_config: dict[str, Any]) -> list[Any]:
        """Run the source, and hand over the entry point and whichever of the wanted names it defines."""
        source, entry_point, wanted = (
            child_config["source"],
            child_config["entry_point"],
            child_config["wanted"],
        )
        status: Status | None = Status.SYNTAX_ERROR
        try:
            code = compile(source, self._namespace.get("__file__", FILE_NAME), "exec", dont_inherit=True)
            status = None
            if child_config["preamble"]:
                exec(child_config["preamble"], self._namespace)
            exec(code, self._namespace)
            found = {name: self._namespace[name] for name in wanted if name in self._namespace}
            if entry_point is not None:
                status = Status.MISSING_ENTRY_POINT
                found[entry_point] = self._function(entry_point)
            encoder = values.Encoder(self._lend, shared=self._shared)
            return ["loaded", {
                name: ["foreign", *self._lend(value)] if callable(value) else encoder.encode(value)
                for name, value in found.items()
            }]  # fmt: skip
        except BaseException as error:
            return ["failed", failures.describe(error, status)]

    def _answer(self, operation: str, number: int, arguments: Any) -> list[Any]:
        decoder = values.Decoder(self._objects.__getitem__, (), self._class_of)
        positional, named = decoder.decode(arguments)
        before = values.snapshot(decoder.mutables)
        try:
            if operation != "call":
                result, is_object = self._operate(operation, number, *positional), False
            else:
                subject = self._objects[number]
                result = subject(*positional, **dict(named))
                # The tests will call the methods of a `class Stack(list)` that they construct.
                is_object = type(result) is subject and isinstance(result, (list, dict, set))
            encoder = values.Encoder(self._lend, decoder.mutables, self._shared)
            tree = ["foreign", *self._lend(result)] if is_object else encoder.encode(result)
            reply = ["returned", tree, encoder.encode_changes(before)]
            return reply if encoder.flattened is None else [*reply, encoder.flattened]
        except BaseException as error:
            if isinstance(error, _ENDS.get(operation, ())):
                return ["exhausted"]
            return self._raised(error, decoder.mutables, before)

    def _answer_in_context(self, recursion_limit: int, captured: list[str], request: list[Any]) -> list[Any]:
        sys.setrecursionlimit(max(recursion_limit, sys.getrecursionlimit()))
        before, streams = (
            {name: getattr(sys, name) for name in captured},
            {name: io.StringIO() for name in captured},
        )
        vars(sys).update(streams)
        try:
            return ["printed", self._answer(*request), {name: streams[name].getvalue() for name in captured}]
        finally:
            vars(sys).update(before)

    def _operate(self, operation: str, number: int, *arguments: Any) -> Any:
        if operation == "lookup":
            return getattr(self._module, arguments[0])
        subject = self._objects[number]
        if operation in _BUILT_IN_OPERATIONS:
            return getattr(builtins, operation)(subject, *arguments)
        if operation == "__next__":
            return subject.send(*arguments) if arguments else next(subject)
        if operation == "read ahead":
            return self._read_ahead(number, *arguments)
        if operation == "await":
            self._loop = self._loop or __import__("asyncio").new_event_loop()
            return self._loop.run_until_complete(subject)
        if operation in ("__exit__", "__aexit__"):
            kind = arguments[0] and getattr(builtins, arguments[0])
            arguments = (kind, kind and kind.__new__(kind), None)
        return getattr(type(subject), operation)(subject, *arguments)

    def _read_ahead(self, number: int, most: int) -> list[Any]:
        """The next items, while they are immutable and come quickly. An exception is kept for the next request."""
        iterator, items, deadline = self._objects[number], [], time.monotonic() + _READ_AHEAD_SECONDS
        try:
            for item in itertools.islice(iterator, most):
                items.append(item)
                if not _is_immutable(item) or time.monotonic() > deadline:
                    break
        except BaseException as error:
            self._objects[number] = _raising(error)
        return items

    def _class_of(self, name: str) -> type:
        found = self._namespace.get(name)
        if isinstance(found, type) and found.__name__ == name:
            return found
        if name not in self._lent_classes:
            self._lent_classes[name] = values.bare_class(name)
            with suppress(Exception):  # it may need more of the tests than it was sent
                exec(compile(self._shared[name], "<tests>", "exec", dont_inherit=True), self._lent_classes)
        return self._lent_classes[name]  # type: ignore[no-any-return]

    def _call_each(self, channel: Channel, target: int, request: dict[str, Any]) -> None:
        """The other end of `batch.Batch`."""
        import binascii

        function, start, in_full = self._objects[target], request["start"], request["in_full"]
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
        if failure.status not in (Status.RUNTIME_ERROR, Status.EARLY_EXIT):
            return ["failed", failure]
        encoder = values.Encoder(self._lend, arguments, self._shared)
        return [
            "raised",
            encoder.encode(error.args),
            encoder.encode_changes(before),
            failure,
            exceptions.lineage(type(error), self._module.__name__),
            encoder.encode(exceptions.fields_of(error)),
        ]

    def _function(self, entry_point: str) -> Any:
        namespace = self._namespace
        function = namespace[entry_point] if entry_point in namespace else eval(entry_point, namespace)
        if not callable(function):
            raise TypeError(f"{type(function).__name__!r} object is not callable")
        return function

    def _test(self, channel: Channel, request: dict[str, Any]) -> list[Any]:
        """Run the tests unsealed: in the program's own module, or if they are a runner, in one beside it."""
        namespace = self._namespace
        try:
            if not all(name in namespace for name in request["helpers"]):
                helpers: dict[str, Any] = {"__name__": self._module.__name__}
                exec(compile(request["setup"], "<setup>", "exec", dont_inherit=True), helpers)
                namespace.update({name: helpers[name] for name in helpers.keys() - namespace.keys()})
            if request["data"] is not None:
                results = types.SimpleNamespace(append=lambda texts: channel.send(["result", *texts]))
                namespace = {"__data__": request["data"], "__results__": results, "__program__": self._module}
            exec(compile(request["source"], FILE_NAME, "exec", dont_inherit=True), namespace)
        except BaseException as error:
            status = Status.WRONG_ANSWER if isinstance(error, AssertionError) else None
            return ["failed", failures.describe(error, status)]
        return ["returned", None, []]

    def _lend(self, value: Any) -> list[Any]:
        """Keep an object here, and describe it for the tester."""
        number, kind = self._numbers.setdefault(id(value), len(self._objects)), type(value)
        if number == len(self._objects):
            self._objects.append(value)
        if kind is types.FunctionType or kind is types.MethodType:
            return [number, kind.__name__, True, False]
        if isinstance(value, type) and issubclass(value, BaseException):
            lineage = exceptions.lineage(value, self._module.__name__)
            return [number, value.__name__, True, operations.EXCEPTION_CLASS, lineage]
        if hasattr(kind, "__await__"):
            return [number, kind.__name__, True, operations.AWAITABLE]
        if hasattr(kind, "__next__") and kind.__module__ in ("builtins", "itertools"):
            return [number, kind.__name__, True, True]
        try:
            truth = bool(value)
        except Exception:
            truth = True
        return [number, kind.__name__, truth, False, operations.special_methods(kind)]


def _is_immutable(value: Any) -> bool:
    return type(value) in _IMMUTABLE or (type(value) is tuple and _IMMUTABLE.issuperset(map(type, value)))


def _raising(error: BaseException) -> Iterator[Any]:
    raise error
    yield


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
