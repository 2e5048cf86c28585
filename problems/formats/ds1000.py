"""DS-1000 (Lai et al., 2023) in its 2024 layout: a few lines that fill a gap in a data science program."""

from __future__ import annotations

import re
from dataclasses import replace

from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from problems.answers import OwnAnswers
from problems.environment import Environment
from problems.formats.format import Format, groups_of
from problems.problem import Problem, ProblemSet, SnippetTests
from sandbox.needs import Needs

ENVIRONMENT = Environment(
    name="ds1000",
    python="3.10",
    pins=(
        *("gensim==4.3.2", "matplotlib==3.8.4", "numpy==1.26.4", "pandas==1.5.3", "PyYAML==6.0.1"),
        *("scikit-learn==1.4.0", "scipy==1.12.0", "seaborn==0.13.2", "statsmodels==0.14.1"),
        *("tensorflow-cpu==2.16.1", "torch==2.2.0", "xgboost==2.0.3"),
    ),
    substitutes={"3.11": ()},
    heavy=("gensim", "tensorflow-cpu", "torch", "xgboost"),
    seaborn_data=("exercise", "penguins", "planets", "tips"),
)
_MARKS = (("<code>", "</code>"), ("```python", "```"), ("```", "```"), ("BEGIN SOLUTION", "END SOLUTION"))


def parse(record: Record) -> Problem:
    metadata = record.embedded("metadata")
    if not isinstance(metadata, dict):
        raise record.error("'metadata' must be an object with 'problem_id'")
    context = record.text("code_context")
    if "def test_execution(" not in context:
        raise record.error("'code_context' does not define test_execution, so it cannot judge an answer")
    checks = ("test_execution", "test_string") if "test_string(" in context else ("test_execution",)
    described = replace(record, fields=metadata)
    return Problem(
        task_id=described.identifier("problem_id"),
        prompt=record.text("prompt"),
        tests=SnippetTests(source=context, checks=checks),
        reference=record.optional_text("reference_code") or None,
        groups=groups_of(described, "library", "perturbation_type"),
    )


def clean(answer: str) -> str:
    """As the set's harness does it. Indentation stays, since some answers are the body of a function."""
    code = answer.partition("</code>")[0].replace("```python", "")
    return code.partition("```")[0].partition("\nEND SOLUTION")[0].replace("<code>", "")


def within_marks(answer: str) -> str:
    """As OpenCompass's service narrows an answer."""
    for opening, closing in _MARKS:
        inner, is_closed, _ = answer.partition(opening)[2].partition(closing)
        answer = inner if is_closed else answer
    return answer.partition("</code>")[0]


def problem_at(problems: ProblemSet, path: str) -> Problem:
    """By its folder in the set's first layout, such as `Pandas/Completion/q12`."""
    place = re.search(r"(\w+)/\w+/q(\d+)/?$", path[-200:].replace("\\", "/"))
    for problem in problems.problems.values():
        if (
            place
            and (problem.labels.get("library"), str(problem.labels.get("library_problem_id")))
            == place.groups()
        ):
            return problem
    raise InputError(f"{path[-100:]!r} is not the folder of a problem of {problems.name}")


FORMAT = Format(
    name="DS-1000",
    marks=("code_context", "metadata"),
    parse=parse,
    test_fields=("code_context",),
    cpu_seconds=120.0,
    memory_bytes=8 * 2**30,
    # scikit-learn starts workers where an answer asks for n_jobs.
    needs=Needs(processes=256, file_modes=True),
    environment=ENVIRONMENT,
    references_may_fail=True,
    answers=OwnAnswers(field="code", clean=clean, first_only=True, by_line=True),
)
