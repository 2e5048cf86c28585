"""Keeps what a problem's own programs gave, from one run to the next."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from typing import Any

from evalbase.files.atomic import replacing
from evalbase.files.download import cache_folder
from evalbase.files.jsonl import from_line, to_line
from evalbase.version import __version__
from problems.problem import Problem
from sandbox.sandbox import Sandbox

_FORMAT = 1


class Entry:
    """A damaged entry counts as missing, and a cache that cannot be written is done without."""

    def __init__(self, folder: str, problem: Problem, name: str, sandbox: Sandbox) -> None:
        conditions = json.dumps([_FORMAT, __version__, name, sandbox.settings]).encode()
        key = hashlib.sha256(problem.fingerprint + conditions).hexdigest()
        self._path = cache_folder("codeeval") / folder / f"{key}.json"

    def read(self) -> dict[str, Any] | None:
        with suppress(OSError, ValueError):
            checksum, _, line = self._path.read_bytes().partition(b"\n")
            if checksum == _checksum(line):
                return dict(from_line(line))
        return None

    def write(self, fields: dict[str, Any]) -> None:
        line = to_line(fields)
        with suppress(OSError), replacing(self._path, durable=False) as file:
            file.write(_checksum(line) + b"\n" + line)


def _checksum(line: bytes) -> bytes:
    return to_line({"sha256": hashlib.sha256(line).hexdigest()}).rstrip()
