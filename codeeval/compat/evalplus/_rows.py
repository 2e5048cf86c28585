"""Verdicts in the words and the layout of eval_results.json."""

from __future__ import annotations

from typing import Any, Literal

from codeeval._grading.verdict import Verdict
from problems.problem import InputSuites, Problem
from sandbox.outcome import Status

Word = Literal["pass", "fail", "timeout"]

_ENDED_WITHOUT_VERDICT = (Status.TIMEOUT, Status.EARLY_EXIT, Status.CRASHED)


def suite_words(verdict: Verdict) -> tuple[Word | None, Word | None]:
    """For the base inputs and the extra ones. None is for a suite that was not run."""
    return (
        _word(verdict, verdict.base_status, verdict.base_failures),
        _word(verdict, verdict.plus_status, verdict.plus_failures),
    )


def result_row(problem: Problem, solution: str, verdict: Verdict) -> dict[str, Any]:
    assert isinstance(problem.tests, InputSuites)
    base, plus = suite_words(verdict)
    return {
        "task_id": problem.task_id,
        "solution": solution,
        "base_status": base,
        "plus_status": plus,
        "base_fail_tests": [_storable(problem, problem.tests.base[at]) for at in verdict.base_failures or ()],
        "plus_fail_tests": [_storable(problem, problem.tests.plus[at]) for at in verdict.plus_failures or ()],
    }


def _word(verdict: Verdict, status: Status | None, failures: tuple[int, ...] | None) -> Word | None:
    if status is None:
        return None
    if status is Status.PASSED:
        return "pass"
    # To EvalPlus one slow call is a failure, and so is a SystemExit. A timeout is a process that gave no verdict.
    has_raised = status is Status.EARLY_EXIT and verdict.exception == "SystemExit"
    return "timeout" if status in _ENDED_WITHOUT_VERDICT and not failures and not has_raised else "fail"


def _storable(problem: Problem, arguments: list[Any]) -> list[Any]:
    """Three tasks of MBPP+ have arguments that JSON cannot hold."""
    if problem.task_id == "Mbpp/115":
        return [list(map(list, arguments[0]))]
    return list(map(str, arguments)) if problem.task_id in ("Mbpp/124", "Mbpp/252") else arguments
