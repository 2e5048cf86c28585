"""The process of a command, until it becomes that program."""

from __future__ import annotations

import os
import signal
from typing import NoReturn

from . import child

_CANNOT_RUN = 127


def run(config_file: int, report: int, stdin: int, stdout: int, stderr: int) -> NoReturn:
    os.close(report)
    child.take_over(stdin, stdout, stderr)
    _execute(config_file)


def stay(config_file: int, connection: int) -> NoReturn:
    """A warm compiler, which is spoken to through its standard input and output."""
    child.take_over(connection, os.dup(connection))
    _execute(config_file)


def _execute(config_file: int) -> NoReturn:
    child_config = child.begin(config_file)
    arguments = child_config["arguments"]
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # which Python ignores
    try:
        os.execvpe(arguments[0], arguments, child_config["variables"])
    except (OSError, ValueError) as error:
        os.write(2, f"cannot run {arguments[0]}: {error}\n".encode(errors="replace"))
    os._exit(_CANNOT_RUN)
