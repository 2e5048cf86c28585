"""Loads a problem set by its name or its path."""

from __future__ import annotations

import os
from pathlib import Path

from problems import humaneval
from problems.errors import InputError, suggestion
from problems.jsonl import read_records
from problems.problem import Problem, ProblemSet

_NAMED = {"humaneval": humaneval.bundled_file}


def load_problems(name_or_path: str | os.PathLike[str]) -> ProblemSet:
    name = os.fspath(name_or_path)
    if isinstance(name_or_path, str) and name.lower() in _NAMED:
        name = name.lower()
        path = _NAMED[name]()
    elif not (path := Path(name)).expanduser().exists():
        known = f"{', '.join(_NAMED)}{suggestion(name, _NAMED)}"
        raise InputError(
            f"--problems: {name} is neither a file nor the name of a set; the names are: {known}"
        )
    problems: dict[str, Problem] = {}
    lines: dict[str, int] = {}
    for record in read_records(path):
        problem = humaneval.parse(record)
        if problem.task_id in problems:
            raise record.error(
                f"task_id {problem.task_id!r} was already used on line {lines[problem.task_id]}"
            )
        problems[problem.task_id], lines[problem.task_id] = problem, record.line
    if not problems:
        raise InputError("holds no problems", path)
    return ProblemSet(name, problems, humaneval.CPU_SECONDS)
