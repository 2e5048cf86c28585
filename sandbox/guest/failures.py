"""How a failure is described, by the program that has it and by the tester."""

from __future__ import annotations

import errno
import sys
from typing import Any, NamedTuple

from .status import Status

MAX_TEXT_CHARS = 1000
PROGRAM_MODULE = "__program__"

# All that a program may say of itself: which way it failed.
_CLAIMABLE = frozenset({
    Status.RUNTIME_ERROR, Status.WRONG_ANSWER, Status.SYNTAX_ERROR, Status.MISSING_ENTRY_POINT,
    Status.MISSING_MODULE, Status.MEMORY_LIMIT, Status.FILE_LIMIT, Status.EARLY_EXIT,
})  # fmt: skip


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


def _status(error: BaseException, missing_module: str | None) -> Status:
    if missing_module:
        return Status.MISSING_MODULE
    if isinstance(error, SystemExit):
        return Status.EARLY_EXIT
    code = error.errno if isinstance(error, OSError) else None
    if isinstance(error, MemoryError) or code == errno.ENOMEM:
        return Status.MEMORY_LIMIT
    return Status.FILE_LIMIT if code == errno.EFBIG else Status.RUNTIME_ERROR
