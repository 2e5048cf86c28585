"""How an exception in a program is named, and how it is raised again in the tests."""

from __future__ import annotations

import errno
import sys
from typing import Any, Mapping, NamedTuple

from .status import Status

MAX_TEXT_CHARS = 1000
PROGRAM_MODULE = "__program__"

# All that a program may say of itself: which way it failed.
_CLAIMABLE = frozenset({
    Status.RUNTIME_ERROR, Status.WRONG_ANSWER, Status.SYNTAX_ERROR, Status.MISSING_ENTRY_POINT,
    Status.MISSING_MODULE, Status.MEMORY_LIMIT, Status.FILE_LIMIT, Status.EARLY_EXIT,
})  # fmt: skip
# Loops and test runners take these for a normal end, so a program could skip the tests with one.
_SWALLOWED = frozenset({"StopIteration", "StopAsyncIteration", "SkipTest", "Skipped", "_ShouldStop"})


class Failure(NamedTuple):
    status: Status
    exception: str | None = None
    message: str = ""
    missing_module: str | None = None


def describe(error: BaseException, status: Status | None = None) -> Failure:
    try:
        message = str(error)[:MAX_TEXT_CHARS]
    except Exception:
        message = ""
    module = None
    if isinstance(error, ModuleNotFoundError) and error.name:
        # A missing part of a module that exists is a mistake in the program, which no package would mend.
        module = None if error.name.partition(".")[0] in sys.modules else error.name.partition(".")[0]
    return Failure(status or _status(error, module), type(error).__name__, message, module)


def claimed(report: Any) -> Failure:
    """Read a failure that a program reported. Raises some Exception if it is malformed."""
    status, *texts = report
    exception, message, module = (None if text is None else str(text)[:MAX_TEXT_CHARS] for text in texts)
    if Status(status) not in _CLAIMABLE:
        raise ValueError("not a failure")
    # The name ends up in advice on what to install.
    return Failure(
        Status(status), exception, message or "", module if module and module.isidentifier() else None
    )


def lineage(error: BaseException) -> list[tuple[str, str]]:
    return [(kind.__module__, kind.__name__) for kind in type(error).__mro__]


def rebuild(classes: list[tuple[str, str]], arguments: Any, namespace: Mapping[str, Any]) -> Exception:
    """An instance of the nearest class in a `lineage` that the tests know too."""
    kind: type[Exception] = RuntimeError
    for module, name in classes:
        scope = namespace if module == PROGRAM_MODULE else getattr(sys.modules.get(module), "__dict__", {})
        found = scope.get(name)
        if isinstance(found, type) and issubclass(found, Exception):
            if not any(base.__name__ in _SWALLOWED for base in found.__mro__):
                kind = found
            break
    try:
        error = kind.__new__(kind)
    except TypeError:
        error = Exception()
    error.args = arguments
    return error


def _status(error: BaseException, missing_module: str | None) -> Status:
    if missing_module:
        return Status.MISSING_MODULE
    if isinstance(error, SystemExit):
        return Status.EARLY_EXIT
    code = error.errno if isinstance(error, OSError) else None
    if isinstance(error, MemoryError) or code == errno.ENOMEM:
        return Status.MEMORY_LIMIT
    return Status.FILE_LIMIT if code == errno.EFBIG else Status.RUNTIME_ERROR
