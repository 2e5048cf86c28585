"""How both commands end: exit codes, and errors without a traceback."""

from __future__ import annotations

import io
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import NoReturn

from problems.errors import InputError
from sandbox.errors import HarnessError, SettingError


class Exit(IntEnum):
    DONE = 0
    GATE_FAILED = 1
    BAD_INPUT = 2
    HARNESS_FAILED = 3
    INTERRUPTED = 130


@contextmanager
def reporting_errors(when_interrupted: str = "") -> Iterator[None]:
    """Wrap the body of a command: each kind of failure ends it with one message and its own exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # A scheduler's SIGTERM deserves the same clean stop as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except (InputError, SettingError) as error:
        _stop(f"error: {error}", Exit.BAD_INPUT)
    except (HarnessError, OSError) as error:
        _stop(f"error: {error}", Exit.HARNESS_FAILED)
    except KeyboardInterrupt:
        _stop(f"Interrupted. {when_interrupted}".strip(), Exit.INTERRUPTED)
    except Exception:
        # Python's own code for this is 1, which would read as a failed gate.
        sys.excepthook(*sys.exc_info())
        _stop("error: this is a bug in codeeval, not a result", Exit.HARNESS_FAILED)


def _stop(message: str, code: Exit) -> NoReturn:
    print(message, file=sys.stderr)
    raise SystemExit(code)
