"""The process that holds one problem's tests and judges with them: one program, or if they leave no trace, many."""

from __future__ import annotations

import functools
import gc
import os
import resource
import socket
import sys
import types
from contextlib import suppress
from typing import Any, Iterator, NoReturn

from . import child, descriptors, failures, values
from .batch import Batch
from .failures import Failure
from .handles import Handle
from .link import GONE, Link
from .remote import RemoteProgram
from .status import Status
from .value_types import tag_of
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
        sys.path_hooks.insert(0, functools.partial(_NoModules, child_config["folder"]))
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


class _NoModules:
    """The finder for any place in the folder. Tests often put that on their path, and the program can write there."""

    def __init__(self, folder: str, place: str) -> None:
        folders = (f"{folder}/", f"{os.path.realpath(folder)}/")
        if os.path.isabs(place) and not f"{os.path.normpath(place)}/".startswith(folders):
            raise ImportError("this place is left to the other finders")

    def find_spec(self, name: str, target: Any = None) -> None:
        return None


class _Tester:
    def __init__(self, tests: dict[str, Any], supervisor: Channel) -> None:
        self._tests = tests
        self._supervisor = supervisor
        self._is_influenced = False

    def judge(self, channel: Channel) -> dict[str, Any]:
        tests = self._tests
        module = sys.modules[_TESTS_MODULE] = types.ModuleType(_TESTS_MODULE)
        program = RemoteProgram(Link(channel, self._supervisor), tests, module.__dict__)
        results: list[Any] = []
        self._is_influenced = False
        failure, line = None, None
        try:
            try:
                self._run(program, module.__dict__, results)
            finally:
                program.is_over = True
        except BaseException as error:
            is_influenced = self._is_influenced or program.has_given_data or program.calls > 0
            failure = (
                program.link.ending or program.failure_behind(error) or self._blame(error, is_influenced)
            )
            line = self._failing_line(error)
        failure = program.link.ending or failure
        if tests["reports"]:
            results.append(program.report())
        trees = list(map(_encoded, results))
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

    def _run(self, program: RemoteProgram, namespace: dict[str, Any], results: list[Any]) -> None:
        tests = self._tests
        code = _compiled(tests["source"], _TESTS_FILE)
        if not tests["sealed"]:
            program.load(())
            program.run_beside(
                {name: tests[name] for name in ("source", "setup", "helpers", "data")}, results
            )
            return
        if tests["imports"]:
            child.seed()
        batch = functools.partial(Batch, program)
        namespace.update(__data__=tests["data"], __results__=results, __program__=program, __batch__=batch)
        exec(_compiled(tests["setup"], "<setup>"), namespace)
        self._adopt(program, namespace)
        if tests["calls"] is None:
            exec(code, namespace)
        else:
            results += self._call_each(namespace[tests["entry_point"]])

    def _adopt(self, program: RemoteProgram, namespace: dict[str, Any]) -> None:
        """Take the names that the tests asked for, and no others."""
        entry_point = self._tests["entry_point"]
        asked = [*self._tests["wanted"], *([] if entry_point is None else [entry_point])]
        found = program.load(asked)
        usable = {name: found[name] for name in asked if name in found and tag_of(found[name]) != "type"}
        if entry_point is not None and not callable(usable.get(entry_point)):
            raise _NoEntryPoint(f"name {entry_point!r} is not defined")
        namespace.update(usable)
        namespace[self._tests["alias"]] = usable.get(entry_point)
        # If the program left out a name, or sent one too many, it may be why the tests break.
        self._is_influenced = not len(usable) == len(found) == len(set(asked))

    def _call_each(self, function: Any) -> list[Any]:
        results = (function(*values.Decoder(values.Opaque).decode(call)) for call in self._tests["calls"])
        whole = [list(result) if isinstance(result, Iterator) else result for result in results]
        # These go on to the caller's process, where no limit holds.
        if values.is_larger(whole, MAX_RESULT_BYTES):
            raise _TooLarge(f"the results are larger than the limit of {MAX_RESULT_BYTES >> 20} MiB")
        return whole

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
        if isinstance(error, ImportError) and error.name and error.name == self._tests["module"]:
            return failure._replace(status=Status.MISSING_ENTRY_POINT)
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
    if isinstance(value, values.Opaque):
        return [value.type_name, bool(value)]
    return [type(value).__name__, value.__reference__.truth if isinstance(value, Handle) else True]


@functools.lru_cache(maxsize=8)
def _compiled(source: str, file_name: str) -> types.CodeType:
    return compile(source, file_name, "exec", dont_inherit=True)
