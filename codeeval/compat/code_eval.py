"""Stands in for the object that Hugging Face's `evaluate.load("code_eval")` returns."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any

from codeeval._grading.grader import Grader
from codeeval.compat._judging import judge_all, pass_rates, problem_of_tests, sample_of
from evalbase.errors import InputError
from evalbase.stats.pass_at_k import DEFAULT_KS, Ks, parse_ks
from evalbase.text import listed
from problems.problem import ProblemSet
from sandbox.sandbox import Sandbox

__all__ = ["compute"]

_SECONDS = 3.0


def compute(
    *,
    predictions: Iterable[Iterable[str]],
    references: Iterable[str],
    k: Ks = DEFAULT_KS,
    num_workers: int | None = None,
    timeout: float | str | None = None,
) -> tuple[dict[str, float], dict[int, list[tuple[int, dict[str, Any]]]]]:
    """Score a list of whole programs for each problem against its test code, which must call itself.

    Returns pass@k, and for each problem's index its `(completion_id, result)` pairs.
    """
    ks, rows, tests = parse_ks(k), list(predictions), list(references)
    if len(rows) != len(tests):
        raise InputError(f"there are {len(rows)} lists of predictions and {len(tests)} references")
    problems, samples, indexes = {}, [], {}
    for index, (row, test) in enumerate(zip(rows, tests, strict=True)):
        programs = [] if isinstance(row, str) or not isinstance(row, Iterable) else list(row)
        if not programs:
            raise InputError(f"predictions[{index}] must be a list of at least one program")
        if not isinstance(test, str):
            raise InputError(f"references[{index}] must be text, not {type(test).__name__}")
        name = f"references[{index}]"
        problems[name], indexes[name] = problem_of_tests(name, test), index
        samples += [sample_of(problems[name], program, is_whole=True) for program in programs]
    problem_set = ProblemSet("references", problems, _SECONDS)
    # The peer scores such references all the same, so this warns where other entries refuse.
    grader = Grader(problem_set, Sandbox.shared(num_workers), timeout, None, refuses_flawed=False)
    judged = judge_all(grader, samples)
    if flawed := [name for name in problems if grader.prepare(name).flaw]:
        warnings.warn(
            f"Any program that loads will pass {listed(flawed)}: no test there can fail it, or one is never called. "
            "End each with a call, such as check(ENTRY_POINT).",
            stacklevel=2,
        )
    results: dict[int, list[tuple[int, dict[str, Any]]]] = {}
    for name, _, verdict in judged:
        own = results.setdefault(indexes[name], [])
        result = {"task_id": indexes[name], "passed": verdict.passed, "result": verdict.result}
        own.append((len(own), {**result, "completion_id": len(own)}))
    return pass_rates(judged, ks), results
