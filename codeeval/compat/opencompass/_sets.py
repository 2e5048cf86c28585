"""The problem sets behind OpenCompass's evaluators, with its limits."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from codeeval._grading.grader import Grader
from codeeval.compat.evalplus._releases import load_release, release_file
from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from evalbase.opencompass import Rows
from evalbase.text import counted
from problems.catalog import problems_in
from problems.formats.format import Format
from problems.problem import Problem, ProblemSet
from sandbox.sandbox import Sandbox

_LEAST_CALL_SECONDS = 0.2


def grader_for(problems: ProblemSet) -> Grader:
    return Grader(problems, Sandbox.shared(), None, None)


def plus_problems(dataset: str, version: str) -> ProblemSet:
    return replace(load_release(release_file(dataset, version=version)), cpu_seconds=_LEAST_CALL_SECONDS)


def rows_of(test_set: Rows, count: int) -> list[Mapping[str, Any]]:
    rows = list(test_set)
    if len(rows) != count:
        raise InputError(f"test_set has {counted(len(rows), 'row')} for {counted(count, 'reference')}")
    return rows


def problems_of(layout: Format, rows: Iterable[Mapping[str, Any]], variant: str | None = None) -> ProblemSet:
    """A row that is repeated is one problem."""
    records = (Record("test_set", number, dict(row)) for number, row in enumerate(rows, 1))
    return problems_in(layout, layout.name, records, variant)


def find_problem(problems: ProblemSet, reference: object) -> Problem:
    problem = problems.find(reference)
    if problem is None:
        raise InputError(
            f"the reference {reference!r:.60} is not a task of {problems.name}, whose ids look like "
            f"{next(iter(problems.problems))!r}; the reader's output_column must hold task ids"
        )
    return problem
