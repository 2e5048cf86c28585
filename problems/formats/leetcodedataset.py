"""LeetCodeDataset (Xia et al., 2025). Its `prompt` is not shown: it holds imports and the node classes."""

from __future__ import annotations

from dataclasses import replace

from evalbase.files.jsonl import Record
from problems.answers import OwnAnswers
from problems.environment import Environment
from problems.formats import humaneval
from problems.formats.format import Format, groups_of
from problems.problem import Problem


def parse(record: Record) -> Problem:
    problem = humaneval.parse(record)
    prefix, solution = f"{problem.prefix}\n", record.optional_text("completion")
    older = record.get("meta")
    return replace(
        problem,
        prompt=record.text("query"),
        is_request=True,
        prefix=prefix,
        reference=prefix + solution if solution else None,
        groups=groups_of(replace(record, fields=older) if isinstance(older, dict) else record, "difficulty"),
    )


def _is_the_answer(record: Record, reference: str | None) -> bool:
    """A row of the set with a model's `response` added still has the reference in `completion`."""
    completion = record.optional_text("completion")
    return completion is None or bool(completion and reference and reference.endswith(f"\n{completion}"))


FORMAT = Format(
    name="LeetCodeDataset",
    marks=("query", "completion", "entry_point", "test"),
    parse=parse,
    test_fields=humaneval.FORMAT.test_fields,
    spare_fields=("input_output",),
    cpu_seconds=3.0,
    environment=Environment(name="leetcodedataset", pins=("sortedcontainers==2.4.0",)),
    answers=OwnAnswers(field="response", applies=_is_the_answer),
)
