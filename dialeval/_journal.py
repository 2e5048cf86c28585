"""A JSON Lines file that grows as work finishes, and that a killed process leaves readable."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from problems.jsonl import Record, from_line, to_line


def append(path: Path, fields: dict[str, Any]) -> None:
    with path.open("a+b") as stream:
        torn = False
        if stream.tell():
            stream.seek(-1, 2)
            torn = stream.read(1) != b"\n"
        stream.write(b"\n" * torn + to_line(fields))


def entries(path: Path) -> Iterator[Record]:
    """The whole lines. A torn one stands for work that was never finished, and is done again."""
    if not path.exists():
        return
    with path.open("rb") as stream:
        for number, line in enumerate(stream, 1):
            try:
                fields = from_line(line)
            except ValueError:
                continue
            yield Record(path, number, fields)
