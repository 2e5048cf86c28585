"""A team's own pytest or unittest tests, one task to a row. `problems/task_folders` reads the same from folders."""

from __future__ import annotations

import re

from evalbase.files.jsonl import Record
from problems.formats.format import Format
from problems.problem import Problem, UnitTests

CPU_SECONDS = 10.0

_IMPORTS_SOLUTION = re.compile(r"^[ \t]*(?:from +solution\b|import +[\w., ]*\bsolution\b)", re.MULTILINE)
_FUTURE_IMPORT = re.compile(r"^from +__future__ +import +[\w, ]+", re.MULTILINE)
DEFINES_CHECK = re.compile(r"^def +check *\(", re.MULTILINE)
_TEST = re.compile(r"\bdef +test")


def parse(record: Record) -> Problem:
    source = record.text("test")
    if not source.strip():
        raise record.error("'test' is empty, so every sample would pass")
    if DEFINES_CHECK.search(source) and not _TEST.search(source):
        raise record.error("has no 'entry_point' field, to name the function that its check(...) is given")
    reference = record.first_of("reference", "solution", "canonical_solution") or "reference"
    return Problem(
        task_id=record.identifier("task_id"),
        prompt=record.text("prompt"),
        tests=UnitTests(files={"test_solution.py": _importing_solution(source)}),
        reference=record.optional_text(reference) or None,
    )


def _importing_solution(source: str) -> str:
    """Tests that were written to follow the answer in one file get all of its names."""
    if _IMPORTS_SOLUTION.search(source):
        return source
    start = max((future.end() for future in _FUTURE_IMPORT.finditer(source)), default=0)
    return f"{source[:start]}\nfrom solution import *\n{source[start:]}".removeprefix("\n")


FORMAT = Format(name="pytest or unittest", marks=("prompt", "test"), parse=parse, cpu_seconds=CPU_SECONDS)
