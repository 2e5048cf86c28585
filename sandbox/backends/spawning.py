"""Starts a function of this package in a fresh interpreter."""

from __future__ import annotations

import sys
from pathlib import Path

import sandbox

# The working folder is taken off the path, since it may hold a user's own `sandbox` or `docker`.
_PROGRAM = """
import importlib, sys
_, sys.path[0], module, function, wait, *arguments = sys.argv
if wait:
    sys.stdin.buffer.read()
getattr(importlib.import_module(module), function)(*arguments)
"""


def python_calling(module: str, function: str, *arguments: str, after_stdin_ends: bool = False) -> list[str]:
    home = str(Path(sandbox.__file__).resolve().parent.parent)
    return [
        sys.executable,
        "-c",
        _PROGRAM,
        home,
        module,
        function,
        "wait" if after_stdin_ends else "",
        *arguments,
    ]
