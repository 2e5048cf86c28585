"""Stands in for `human_eval.execution`."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from codeeval._grading.grader import Grader
from codeeval.compat._judging import judge_one, sample_of
from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from problems.catalog import problems_from
from sandbox import environment
from sandbox.sandbox import Sandbox

__all__ = ["check_correctness"]

# The only fields that human-eval reads, and the reference solution. Others could make it another format.
PROBLEM_FIELDS = ("task_id", "prompt", "entry_point", "test", "canonical_solution")

_NAME = "<problem>"
_CACHED_PROBLEMS = 4096
# Tools for running code in the caller's own process. They judge nothing, so human-eval's own serve.
_PASSED_ON = ("TimeoutException", "create_tempdir", "reliability_guard", "swallow_io", "time_limit")


def check_correctness(
    problem: Mapping[str, Any], completion: str, timeout: float | str, completion_id: int | None = None
) -> dict[str, Any]:
    """Judge one completion. Safe to call from many threads; a problem is prepared only once."""
    if isinstance(problem, str):
        raise InputError(f"pass the problem itself, read_problems()[{problem!r:.60}], and not its id")
    fields = tuple((name, problem[name]) for name in PROBLEM_FIELDS if problem.get(name) is not None)
    for name, value in fields:
        if not isinstance(value, (str, int)):
            raise InputError(f"{name!r} must be text, not {type(value).__name__}", _NAME)
    grader = _grader(fields, Sandbox.shared(), timeout, environment.text("MEMORY"))
    (prepared,) = grader.problems.problems.values()
    verdict = judge_one(grader, sample_of(prepared, completion, is_whole=False))
    return {
        "task_id": problem["task_id"],
        "passed": verdict.passed,
        "result": verdict.result,
        "completion_id": completion_id,
    }


@functools.lru_cache(maxsize=_CACHED_PROBLEMS)
def _grader(
    fields: tuple[tuple[str, str | int], ...], sandbox: Sandbox, timeout: float | str, memory: str | None
) -> Grader:
    return Grader(problems_from(_NAME, [Record(_NAME, 1, dict(fields))]), sandbox, timeout, memory)


def __getattr__(name: str) -> Any:
    if name not in _PASSED_ON:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("human_eval.execution"), name)
