"""The process of a whole script, which starts and ends as it would under `python script.py`."""

from __future__ import annotations

import _thread
import atexit
import gc
import os
import resource
import sys
import types
import typing
from contextlib import suppress
from typing import Any, Iterable, NoReturn

from . import child, failures, kernel
from .folder import ENTRY_BYTES
from .status import Status
from .wire import pack

_FILE_NAME = "main.py"
# Writing the script's file costs more than most scripts do, so only one that may look for it gets it.
_SIGNS_OF_READING_ITSELF = ("__file__", "argv[0]", "inspect", "spawn")
# Ways to leave work for the interpreter's end that no object's type gives away.
_SIGNS_OF_HIDDEN_FINALIZERS = ("weakref", "ctypes", "cffi", "freeze")
# Each standard stream is a text layer, a buffer and a file.
_OBJECTS_OF_THE_STREAMS = 9


def run(
    config_file: int, report: int, stdin: int, stdout: int, stderr: int, ready: int | None = None
) -> NoReturn:
    child.take_over(stdin, stdout, stderr)
    script = Script(child.begin(config_file, ready))
    script.run(report)


class Script:
    """All that comes before the script's first statement can be done once, for many forks."""

    def __init__(self, child_config: dict[str, Any]) -> None:
        self._streams = _open_standard_streams()
        self._preamble: str = child_config["preamble"]
        self._prints_errors = not child_config["drops_stderr"]
        source: str = child_config["source"]
        self._source = source = source[1:] if source.startswith("\ufeff") else source
        self._reads_itself = any(map(source.__contains__, _SIGNS_OF_READING_ITSELF))
        self._may_end_early = not any(map(source.__contains__, _SIGNS_OF_HIDDEN_FINALIZERS))
        self._code: types.CodeType | None = None
        self._stage: Status | None = Status.SYNTAX_ERROR
        sys.argv = [_FILE_NAME]
        self._folder: str = child_config["folder"]
        self._namespace = _new_main_module(os.path.join(self._folder, _FILE_NAME))
        if "setrlimit" in source:
            _keep_stack_within_hard_limit()

    def load(self) -> types.CodeType:
        """Compile it and run its preamble. None of its own code runs."""
        if self._code is None:
            self._code = compile(self._source, _FILE_NAME, "exec", dont_inherit=True)
            self._stage = None
            if self._preamble:
                exec(self._preamble, self._namespace)
            sys.path.insert(0, self._folder)
        return self._code

    def run_case(self, report: int, stdin: int, stdout: int) -> NoReturn:
        """In a fork of the process that loaded it."""
        child.take_over(stdin, stdout)
        self.run(report)

    def run(self, report: int) -> NoReturn:
        if self._reads_itself:
            _write_own_file(self._namespace["__file__"], self._source)
        code: Any = 0
        try:
            exec(self.load(), self._namespace)
        except SystemExit as ending:
            code = ending.code
        except BaseException as error:
            if isinstance(error, MemoryError):
                error.__traceback__ = None
                self._namespace.clear()
            with suppress(OSError):
                os.write(report, pack(failures.describe(error, self._stage)))
            if self._prints_errors:
                _print_traceback(error, self._source)
            code = 1
        self._end(code)

    def _end(self, code: Any) -> NoReturn:
        """Taking the interpreter apart costs more than most scripts do, so it is left out where nothing would show."""
        try:
            if (code is None or (type(code) is int and 0 <= code < 256)) and self._leaves_nothing_to_do():
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(code or 0)
        except Exception:
            pass
        # The script's globals must go before the streams do. These caches would keep them, through its classes.
        self._namespace, self._streams = {}, ()
        for clear in getattr(typing, "_cleanups", ()):
            atexit.register(clear)
        # The interpreter now joins threads, runs exit hooks and finalizers, and flushes files.
        raise SystemExit(code)

    def _leaves_nothing_to_do(self) -> bool:
        if not self._may_end_early or _thread._count() or atexit._ncallbacks():
            return False
        stdin, stdout, stderr = self._streams
        if sys.stdout is not stdout or sys.stderr is not stderr or stdin.closed:
            return False
        # This leaves out what the fork server made, which is frozen.
        kinds = list(map(type, gc.get_objects()))
        finalized = (kind for kind in set(kinds) if hasattr(kind, "__del__"))
        return sum(map(kinds.count, finalized)) == _OBJECTS_OF_THE_STREAMS


def _new_main_module(path: str) -> dict[str, Any]:
    """The collector never visits what the fork server made, so at exit it would not close what that refers to."""
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(module).update(
        __builtins__=sys.modules["builtins"], __file__=path, __cached__=None, __annotations__={}
    )
    return vars(module)


def _write_own_file(path: str, source: str) -> None:
    content = source.encode(errors="replace")
    # It is left out where it would use up much of a small limit on files.
    if 16 * max(len(content), ENTRY_BYTES) <= resource.getrlimit(resource.RLIMIT_FSIZE)[0]:
        with suppress(FileExistsError), open(path, "xb") as file:
            file.write(content)


def _keep_stack_within_hard_limit() -> None:
    """Contest programs begin by lifting that limit. They get the most that there is, in place of an error."""
    set_limit = resource.setrlimit

    def setrlimit(kind: int, limits: Iterable[int]) -> None:
        soft, hard = limits
        if kind == resource.RLIMIT_STACK:
            most = resource.getrlimit(kind)[1]
            soft, hard = (
                most if limit == resource.RLIM_INFINITY else kernel.within_hard_limit(kind, limit)
                for limit in (soft, hard)
            )
        set_limit(kind, (soft, hard))

    vars(resource)["setrlimit"] = setrlimit


def _open_standard_streams() -> tuple[typing.TextIO, ...]:
    """The inherited objects remember what the fork server's descriptors were."""
    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        stream = open(  # noqa: SIM115
            descriptor,
            "r" if name == "stdin" else "w",
            buffering=1 if name == "stderr" else -1,
            encoding="utf-8",
            errors="backslashreplace" if name == "stderr" else "surrogateescape",
            newline="\n",
            closefd=False,
        )
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
    return sys.stdin, sys.stdout, sys.stderr


def _print_traceback(error: BaseException, source: str) -> None:
    import linecache
    import traceback

    linecache.cache[_FILE_NAME] = (len(source), None, source.splitlines(True), _FILE_NAME)
    frames = error.__traceback__
    traceback.print_exception(type(error), error, frames.tb_next if frames else None)
