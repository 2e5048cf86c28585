"""KodCode (Xu et al., 2025): pytest on a module. The release and the authors' demo name the tests differently."""

from __future__ import annotations

from dataclasses import replace

from evalbase.files.jsonl import Record
from problems.formats.format import Format
from problems.problem import Problem, UnitTests
from sandbox.needs import Needs


def parse(record: Record) -> Problem:
    # Many of the tests import nothing, and rely on this line of the set's harness.
    tests = "from solution import *\n\n" + record.text(record.first_of("test", "test_code") or "test")
    return Problem(
        task_id=record.identifier("question_id"),
        prompt=_prompt(record),
        tests=UnitTests(files={"test_solution.py": tests}),
        reference=record.optional_text("solution") or None,
    )


def _prompt(record: Record) -> str:
    """A question often leaves out the names that its tests call."""
    question = record.text("question")
    functions = record.embedded("test_info") if record.get("test_info") else []
    if not isinstance(functions, list) or not all(isinstance(item, dict) for item in functions):
        raise record.error("'test_info' must be a list of objects")
    heads = [head for item in functions if isinstance(head := item.get("function_declaration"), str)]
    unsaid = [head for head in heads if head.partition("(")[0] not in question]
    return "\n".join([question, "", "The tests use:", *unsaid]) if unsaid else question


FORMAT = Format(
    name="KodCode",
    marks=("question_id", "question", "test"),
    parse=parse,
    id_fields=("question_id",),
    test_fields=("test", "test_code"),
    cpu_seconds=30.0,
    needs=Needs(packages=("scipy",)),
)
DEMO_FORMAT = replace(FORMAT, name="KodCode's demo", marks=("question_id", "question", "test_code"))
