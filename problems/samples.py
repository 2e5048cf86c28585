"""Samples: what a model wrote, and for which problem."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from problems.errors import InputError
from problems.jsonl import Record, read_records
from problems.problem import Problem, ProblemSet

MAX_SAMPLE_CHARS = 16 * 2**20
IN_MEMORY = "<samples>"

SampleSource = str | os.PathLike[str] | Iterable[Mapping[str, Any]]


@dataclass(frozen=True, slots=True)
class Sample:
    problem: Problem
    program: str
    fields: dict[str, Any]
    """The row as it was given."""


def source_name(source: SampleSource) -> str:
    return os.fspath(source) if isinstance(source, (str, os.PathLike)) else IN_MEMORY


def read_samples(source: SampleSource, problems: ProblemSet) -> Iterator[Sample]:
    """Stream the samples of a file, or of rows that are already in memory."""
    is_empty = True
    for record in read_records(source) if isinstance(source, (str, os.PathLike)) else _in_memory(source):
        is_empty = False
        yield parse_sample(record, problems)
    if is_empty:
        raise InputError("holds no samples", source_name(source))


def parse_sample(record: Record, problems: ProblemSet) -> Sample:
    task_id = record.identifier("task_id")
    problem = problems.find(task_id)
    if problem is None:
        raise record.error(
            f"task_id {task_id!r} is not in {problems.name}, whose ids look like {next(iter(problems.problems))!r}; "
            "choose the set with --problems"
        )
    completion = record.text("completion")
    if len(completion) > MAX_SAMPLE_CHARS:
        raise record.error(f"'completion' is longer than the limit of {MAX_SAMPLE_CHARS:,} characters")
    return Sample(problem, problem.prompt + completion, record.fields)


def _in_memory(rows: Iterable[Mapping[str, Any]]) -> Iterator[Record]:
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise InputError(f"must be a mapping, not {type(row).__name__}", IN_MEMORY, number)
        yield Record(IN_MEMORY, number, dict(row))
