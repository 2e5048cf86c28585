"""How both commands end: exit codes, and errors without a traceback."""

from __future__ import annotations

import errno
import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import NoReturn

from evalbase.errors import InputError
from sandbox.errors import HarnessError, SettingError


class Exit(IntEnum):
    DONE = 0
    GATE_FAILED = 1
    BAD_INPUT = 2
    HARNESS_FAILED = 3
    INTERRUPTED = 130
    OUTPUT_CLOSED = 141


@contextmanager
def reporting_errors(when_interrupted: str = "") -> Iterator[None]:
    """Wrap the body of a command: each kind of failure ends it with one message and its own exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # A scheduler's SIGTERM deserves the same clean stop as Ctrl-C.
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    plain = warnings.formatwarning
    warnings.formatwarning = lambda message, *_: f"warning: {message}\n"
    try:
        yield
    except (InputError, SettingError) as error:
        _stop(f"error: {error}", Exit.BAD_INPUT)
    except BrokenPipeError:
        # The pipe was closed, as by `head`. Without this, Python's last flush would report it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(Exit.OUTPUT_CLOSED) from None
    except (HarnessError, OSError) as error:
        is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
        advice = f". Make room. {when_interrupted}".rstrip() if is_full else ""
        _stop(f"error: {error}{advice}", Exit.HARNESS_FAILED)
    except KeyboardInterrupt:
        _stop(f"Interrupted. {when_interrupted}".strip(), Exit.INTERRUPTED)
    except Exception:
        # Python's own code for this is 1, which would read as a failed gate.
        sys.excepthook(*sys.exc_info())
        _stop("error: this is a bug in codeeval, not a result", Exit.HARNESS_FAILED)
    finally:
        signal.signal(signal.SIGTERM, handler)
        warnings.formatwarning = plain


def _stop(message: str, code: Exit) -> NoReturn:
    print(message, file=sys.stderr)
    raise SystemExit(code)
