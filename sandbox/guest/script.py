"""The process of a whole script, which starts and ends as it would under `python script.py`."""

from __future__ import annotations

import atexit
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


def run(
    config_file: int, report: int, stdin: int, stdout: int, stderr: int, ready: int | None = None
) -> NoReturn:
    """Leaves by SystemExit, so that the interpreter joins threads, runs exit hooks and flushes files."""
    for standard, descriptor in enumerate((stdin, stdout, stderr)):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    _open_standard_streams()
    child_config = child.begin(config_file, ready)
    sys.argv = [_FILE_NAME]
    sys.path.insert(0, child_config["folder"])
    source = child_config["source"]
    if source.startswith("\ufeff"):
        source = source[1:]
    namespace = _new_main_module(os.path.join(child_config["folder"], _FILE_NAME))
    if any(map(source.__contains__, _SIGNS_OF_READING_ITSELF)):
        _write_own_file(namespace["__file__"], source)
    if "class" in source:
        # These caches would keep the script's classes to the end, and through their methods all its globals.
        for clear in getattr(typing, "_cleanups", ()):
            atexit.register(clear)
    if "setrlimit" in source:
        _keep_stack_within_hard_limit()
    status: Status | None = Status.SYNTAX_ERROR
    try:
        code = compile(source, _FILE_NAME, "exec", dont_inherit=True)
        status = None
        exec(code, namespace)
    except SystemExit:
        raise
    except BaseException as error:
        if isinstance(error, MemoryError):
            error.__traceback__ = None
            namespace.clear()
        with suppress(OSError):
            os.write(report, pack(failures.describe(error, status)))
        _print_traceback(error, source)
        raise SystemExit(1) from None
    raise SystemExit(0)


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


def _open_standard_streams() -> None:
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


def _print_traceback(error: BaseException, source: str) -> None:
    import linecache
    import traceback

    linecache.cache[_FILE_NAME] = (len(source), None, source.splitlines(True), _FILE_NAME)
    frames = error.__traceback__
    traceback.print_exception(type(error), error, frames.tb_next if frames else None)
