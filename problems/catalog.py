"""Loads a problem set by its name or its path."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from evalbase.errors import InputError, suggestion
from evalbase.files.jsonl import Record, read_records
from evalbase.files.text import read_text
from problems.code_files import read_code_file
from problems.formats import FORMATS
from problems.formats.format import Format
from problems.named_sets import NAMED_SETS, canonical_name
from problems.problem import Problem, ProblemSet

_COLUMNS = ("prompt", "canonical_solution", *(mark for layout in FORMATS for mark in layout.marks))


def load_problems(name_or_path: str | os.PathLike[str]) -> ProblemSet:
    name = canonical_name(name_or_path) if isinstance(name_or_path, str) else None
    if name is not None:
        return _load_named(name)
    name, path = os.fspath(name_or_path), Path(name_or_path).expanduser()
    if not path.exists():
        hint = suggestion(name, NAMED_SETS)
        raise InputError(
            f"--problems: {name} is neither a file nor a name that `codeeval problems` lists{hint}"
        )
    return problems_from(
        name, _read_folders(path) if path.is_dir() else read_code_file(name, columns=_COLUMNS)
    )


def problems_from(name: str, records: Iterable[Record]) -> ProblemSet:
    """The first record decides the format."""
    layout: Format | None = None
    problems: dict[str, Problem] = {}
    lines: dict[str, int] = {}
    for record in records:
        layout = layout or _recognise(record)
        problem = layout.parse(record)
        if problems.setdefault(problem.task_id, problem) != problem:
            raise record.error(
                f"task_id {problem.task_id!r} is that of another problem, on line {lines[problem.task_id]}"
            )
        lines.setdefault(problem.task_id, record.line)
    if layout is None:
        raise InputError("holds no problems", name)
    caveat = layout.caveat(list(problems.values()))
    return ProblemSet(
        name, problems, layout.cpu_seconds, layout.memory_bytes, (caveat,) if caveat else (), layout.needs
    )


def _load_named(name: str) -> ProblemSet:
    named = NAMED_SETS[name]
    records: Iterable[Record] = read_records(named.fetch())
    if (numbers := named.task_numbers) is not None:
        records = (record for record in records if record.get("task_id") in numbers)
    return problems_from(name if named.override is None else f"{name} from {named.override}", records)


def _recognise(record: Record) -> Format:
    for layout in FORMATS:
        if all(record.key(mark) is not None for mark in layout.marks):
            return layout
    known = "; ".join(f"{layout.name} has {' and '.join(layout.marks)}" for layout in FORMATS)
    raise record.error(f"is not a problem in a known format ({known})")


def _read_folders(root: Path) -> Iterator[Record]:
    """APPS as it is published: a folder for each problem."""
    files = {"question": "question.txt", "solutions": "solutions.json", "starter_code": "starter_code.py"}
    for cases in sorted(root.glob("*/input_output.json")):
        folder = cases.parent
        fields = {
            field: read_text(folder / name) for field, name in files.items() if (folder / name).is_file()
        }
        task_id = int(folder.name) if folder.name.isdecimal() else folder.name
        yield Record(cases, 1, {**fields, "problem_id": task_id, "input_output": read_text(cases)})
