"""The process of a whole script, which starts and ends as it would under `python script.py`."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from typing import NoReturn

from . import child, failures
from .status import Status
from .wire import pack

_FILE_NAME = "main.py"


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
    namespace = sys.modules["__main__"].__dict__
    namespace["__file__"] = os.path.join(child_config["folder"], _FILE_NAME)
    status: Status | None = Status.SYNTAX_ERROR
    try:
        code = compile(child_config["source"], _FILE_NAME, "exec", dont_inherit=True)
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
        _print_traceback(error, child_config["source"])
        raise SystemExit(1) from None
    raise SystemExit(0)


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
