"""OpenCompass's evaluators for MBPP and MBPP+. Scores run from 0 to 100."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from codeeval._grading.verdict import Verdict
from codeeval.compat._judging import Judged, judge_all, pass_rates, problem_of_tests, sample_of
from codeeval.compat.opencompass._mbpp_answers import code_in
from codeeval.compat.opencompass._postprocessors import first_fence, within_markers
from codeeval.compat.opencompass._sets import find_problem, grader_for, plus_problems
from codeeval.compat.opencompass._strict_asserts import with_strict_types
from evalbase.errors import InputError
from evalbase.opencompass import (
    UNEQUAL_LENGTHS,
    Prediction,
    ReplicaEvaluator,
    Result,
    as_percent,
    numbered,
    texts_of,
)
from evalbase.stats.pass_at_k import DEFAULT_KS, Ks, parse_ks
from evalbase.text import before_stop
from problems.problem import Problem, ProblemSet
from sandbox.outcome import Status

_OUTCOMES = ("pass", "timeout", "failed", "wrong_answer")


class MBPPEvaluator(ReplicaEvaluator):
    """Finds the code in each answer, and judges it.

    Args:
        metric: "MBPP", where a reference is a task's asserts, or "MBPPPlus", where it is a task id.
        strict_types: Whether `assert a == b` also demands the same types, as it does from OpenCompass 0.5.4.
        version: Of MBPP+. The default is the one that OpenCompass uses.
    """

    _seconds = 9.0

    def __init__(self, metric: str = "MBPP", *, strict_types: bool = True, version: str = "v0.1.0") -> None:
        if metric not in ("MBPP", "MBPPPlus"):
            raise InputError(f"metric must be 'MBPP' or 'MBPPPlus', not {metric!r}")
        self.metric = metric
        self.strict_types = strict_types
        self.version = version

    def score(self, predictions: Sequence[Prediction], references: Sequence[Any]) -> Result:
        if len(predictions) != len(references):
            return {"error": UNEQUAL_LENGTHS}
        answers = _flattened(predictions, references)
        if self.metric == "MBPPPlus":
            return self._score_plus(answers)
        _, details = self._judge(answers)
        counts = _counts(details)
        return {**counts, "score": counts["pass"] / len(details) * 100, "details": numbered(details)}

    def _process_answer(self, text: str) -> str:
        """Named as in OpenCompass, where subclasses replace it."""
        return code_in(text)

    def _attempts(self, text: str, tests: str) -> list[tuple[str, str]]:
        """The programs in an answer, each with its asserts. The answer is right if any passes."""
        return [(self._process_answer(text), tests)]

    def _judge(self, answers: list[tuple[str, Any]]) -> tuple[list[Judged], list[Result]]:
        """From each answer's text and asserts to its verdict and its details."""
        for _, tests in answers:
            if not isinstance(tests, str) or "assert" not in tests:
                raise InputError(f"a reference must be a task's asserts (test_list_2), not {tests!r:.60}")
        attempts = [self._attempts(*answer) for answer in answers]
        by_tests: dict[str, Problem] = {}
        for _, tests in chain.from_iterable(attempts):
            if tests not in by_tests:
                source = with_strict_types(tests) if self.strict_types else tests
                by_tests[tests] = problem_of_tests(f"task {len(by_tests) + 1} ({tests!r:.60})", source)
        problems = ProblemSet(
            "MBPP", {problem.task_id: problem for problem in by_tests.values()}, self._seconds
        )
        samples = (
            sample_of(by_tests[tests], code, is_whole=True) for code, tests in chain.from_iterable(attempts)
        )
        verdicts = iter(judge_all(grader_for(problems), samples))
        best = [
            max(
                [(attempt, next(verdicts)) for attempt in each], key=lambda pair: bool(pair[1].verdict.passed)
            )
            for each in attempts
        ]
        return [row for _, row in best], [
            {
                "origin": text,
                "programs": attempt,
                "result": _outcome(row.verdict),
                "is_correct": row.verdict.passed,
            }
            for (text, _), (attempt, row) in zip(answers, best, strict=True)
        ]

    def _score_plus(self, answers: list[tuple[str, Any]]) -> Result:
        samples = (
            sample_of(find_problem(self._plus, task_id), self._process_answer(text), is_whole=True)
            for text, task_id in answers
        )
        judged = judge_all(grader_for(self._plus), samples)
        return as_percent(pass_rates(judged, DEFAULT_KS), "mbpp_plus_")

    @cached_property
    def _plus(self) -> ProblemSet:
        return plus_problems("mbpp", self.version)


class MBPPEvaluator2(MBPPEvaluator):
    """As `MBPPEvaluator`, with OpenCompass's other way of finding the code."""

    def _process_answer(self, text: str) -> str:
        code = first_fence(text) if "```" in text else re.sub(r"Here.*\n?", "", text, count=1)
        code = before_stop(code, ("# Test", "#Test", "#test", "# test"))
        return within_markers(code).removeprefix("'")


class MBPPPassKEvaluator(MBPPEvaluator):
    """Gives `pass@k`. A reference holds `test_list_2` and the `task_id` by which samples are pooled."""

    def __init__(self, k: Ks = DEFAULT_KS, *, strict_types: bool = True) -> None:
        super().__init__(strict_types=strict_types)
        self.k = parse_ks(k)

    def score(self, predictions: Sequence[Prediction], references: Sequence[Any]) -> Result:
        if len(predictions) != len(references):
            raise InputError(UNEQUAL_LENGTHS)
        answers = _flattened(predictions, references)
        for _, task in answers:
            if not isinstance(task, Mapping) or not {"test_list_2", "task_id"} <= task.keys():
                raise InputError(
                    f"a reference must hold test_list_2 and task_id (test_column), not {task!r:.60}"
                )
        judged, details = self._judge([(text, task["test_list_2"]) for text, task in answers])
        pooled = (
            row._replace(task_id=str(task["task_id"])) for (_, task), row in zip(answers, judged, strict=True)
        )
        return {**_counts(details), **as_percent(pass_rates(pooled, self.k))}


def _flattened(predictions: Sequence[Prediction], references: Sequence[Any]) -> list[tuple[str, Any]]:
    pairs = zip(predictions, references, strict=True)
    return [(text, reference) for prediction, reference in pairs for text in texts_of(prediction)]


def _outcome(verdict: Verdict) -> str:
    if verdict.passed:
        return "pass"
    if verdict.status is Status.TIMEOUT:
        return "timeout"
    return "wrong_answer" if verdict.exception == "AssertionError" else "failed"


def _counts(details: list[Result]) -> dict[str, int]:
    return {outcome: sum(detail["result"] == outcome for detail in details) for outcome in _OUTCOMES}
