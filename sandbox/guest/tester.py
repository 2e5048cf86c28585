"""The process that holds one problem's tests and judges one program after another with them."""

from __future__ import annotations

import functools
import gc
import os
import resource
import socket
import sys
import types
from contextlib import suppress
from typing import Any, NoReturn

from . import child, descriptors, failures, values
from .batch import Batch
from .failures import Failure
from .remote import GONE, Ended, RemoteProgram
from .status import Status
from .wire import Channel

READY = "ready"
NEW_TESTS, NEW_PROGRAM = b"t", b"p"
MAX_RESULT_BYTES = 64 * 2**20

_TESTS_FILE = "<tests>"
_TESTS_MODULE = "__tests__"


def serve(child_config: dict[str, Any], descriptor: int) -> NoReturn:
    """The supervisor sends files that hold tests, and sockets to programs, which are answered with a verdict."""
    try:
        connection = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, descriptor)
        supervisor = Channel(descriptor)
        heavy_kib = _peak_kib() + dict(child_config["resources"])[resource.RLIMIT_AS] // 16 // 1024
        supervisor.send(READY)
        while True:
            label, (file,) = descriptors.receive(connection)
            if label == NEW_TESTS:
                tester = _Tester(child.read_trusted(file), supervisor)
                if child_config["is_exposed"]:
                    supervisor.send(READY)
            else:
                os.chdir(child_config["folder"])
                verdict = tester.judge(Channel(file))
                if _peak_kib() > heavy_kib:
                    # What one program left here must not count against the next one's memory.
                    sys.modules.pop(_TESTS_MODULE, None)
                    gc.collect()
                supervisor.send(verdict)
                del verdict
                os.close(file)
    finally:
        os._exit(1)


class _Tester:
    def __init__(self, tests: dict[str, Any], supervisor: Channel) -> None:
        self._tests = tests
        self._supervisor = supervisor

    def judge(self, channel: Channel) -> dict[str, Any]:
        module = sys.modules[_TESTS_MODULE] = types.ModuleType(_TESTS_MODULE)
        namespace = module.__dict__
        program = RemoteProgram(channel, namespace, self._supervisor)
        results: list[Any] = []
        trees: list[Any] = []
        namespace.update(__data__=self._tests["data"], __results__=results, __batch__=Batch)
        failure, is_influenced, line = None, False, None
        try:
            if self._tests["imports"]:
                child.seed()
            setup, tests = (
                _compiled(self._tests["setup"], "<setup>"),
                _compiled(self._tests["source"], _TESTS_FILE),
            )
            exec(setup, namespace)
            found = program.load()
            entry_point = self._tests["entry_point"]
            is_influenced = self._adopt(found, namespace) or program.has_given_data
            if not self._tests["sealed"]:
                program.run_beside(self._tests["source"])
            elif self._tests["calls"] is not None:
                trees = self._call_each(namespace[entry_point])
            else:
                exec(tests, namespace)
        except Ended as error:
            line = self._failing_line(error)
        except BaseException as error:
            failure = program.failure_behind(error) or self._blame(error, is_influenced or program.calls > 0)
            line = self._failing_line(error)
        failure = program.ending or failure
        trees += map(_encoded, results)
        if failure is None:
            return {"status": Status.PASSED, "results": trees}
        call, returned = program.last_call()
        return {
            **failure._asdict(),
            "gone": failure is GONE,
            "call": call,
            "returned": returned,
            "test": line,
            "results": trees,
        }

    def _adopt(self, found: dict[str, Any], namespace: dict[str, Any]) -> bool:
        """Take the names that the tests asked for, and no others. Say whether it did not get just those."""
        entry_point = self._tests["entry_point"]
        asked = [*self._tests["wanted"], *([] if entry_point is None else [entry_point])]
        usable = {name: found[name] for name in asked if name in found and not isinstance(found[name], type)}
        if entry_point is not None and not callable(usable.get(entry_point)):
            raise _NoEntryPoint(f"name {entry_point!r} is not defined")
        namespace.update(usable)
        namespace[self._tests["alias"]] = usable.get(entry_point)
        return not len(usable) == len(found) == len(set(asked))

    def _call_each(self, function: Any) -> list[Any]:
        results = (function(*values.Decoder(values.Opaque).decode(call)) for call in self._tests["calls"])
        whole = [list(result) if isinstance(result, types.GeneratorType) else result for result in results]
        # These go on to the caller's process, where no limit holds.
        if values.is_larger(whole, MAX_RESULT_BYTES):
            raise _TooLarge(f"the results are larger than the limit of {MAX_RESULT_BYTES >> 20} MiB")
        return list(map(_encoded, whole))

    def _blame(self, error: BaseException, is_influenced: bool) -> Failure:
        """Whose fault is an exception that the tests themselves raised?"""
        failure = failures.describe(error)
        if isinstance(error, _TooLarge):
            return Failure(Status.OUTPUT_LIMIT, None, failure.message)
        is_unmet = isinstance(error, NameError) and any(
            failure.message == f"name {name!r} is not defined" for name in self._tests["wanted"]
        )
        if is_unmet or isinstance(error, _NoEntryPoint):
            return Failure(Status.MISSING_ENTRY_POINT, "NameError", failure.message)
        if not is_influenced or failure.status is Status.MISSING_MODULE:
            return failure._replace(status=Status.HARNESS_ERROR)
        return (
            failure if failure.status is Status.MEMORY_LIMIT else failure._replace(status=Status.WRONG_ANSWER)
        )

    def _failing_line(self, error: BaseException) -> str | None:
        number, frames = None, error.__traceback__
        while frames is not None:
            if frames.tb_frame.f_code.co_filename == _TESTS_FILE:
                number = frames.tb_lineno
            frames = frames.tb_next
        with suppress(IndexError):
            return self._tests["source"].split("\n")[number - 1].strip()[:300] if number else None
        return None


class _NoEntryPoint(Exception):
    pass


class _TooLarge(Exception):
    pass


def _peak_kib() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _encoded(result: Any) -> Any:
    return values.Encoder(_describe_opaque).encode(result)


def _describe_opaque(value: Any) -> list[Any]:
    return (
        [value.type_name, bool(value)] if isinstance(value, values.Opaque) else [type(value).__name__, True]
    )


@functools.lru_cache(maxsize=8)
def _compiled(source: str, file_name: str) -> types.CodeType:
    return compile(source, file_name, "exec", dont_inherit=True)
