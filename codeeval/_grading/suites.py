"""Judges by EvalPlus's two suites of inputs."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from codeeval._grading import expectations
from codeeval._grading.budget import Budget
from codeeval._grading.prepared import PreparedProblem, driven, packed
from codeeval._grading.verdict import Verdict, verdict_from
from problems.problem import InputSuites, Problem
from sandbox.job import Job, Tests
from sandbox.outcome import SLOW_CALL, Outcome, Status
from sandbox.sandbox import Sandbox, run_job

_GRACE_SECONDS = 2.0
# For sending a large value in full, which is the harness's doing.
_FULL_VALUE_SECONDS = 10.0


@dataclass(frozen=True, slots=True)
class SuiteRules:
    """EvalPlus's own settings, with its defaults."""

    time_factor: float = 4.0
    """A call may take this many times as long as the reference did, or the time limit if that is more."""
    suite_seconds: float = 60.0
    base_only: bool = False
    all_failures: bool = False
    """Go on after an input fails, to list all that do."""


class PreparedSuites(PreparedProblem):
    def __init__(
        self, sandbox: Sandbox, problem: Problem, tests: InputSuites, budget: Budget, rules: SuiteRules
    ) -> None:
        names = ("base",) if rules.base_only else ("base", "plus")
        self._suites = [_Suite(sandbox, problem, tests, name, budget, rules) for name in names]
        self.expected_seconds = sum(suite.reference_seconds for suite in self._suites)

    def judge(self, program: str) -> Verdict:
        runs = [suite.run(program) for suite in self._suites]
        (base, base_failures), (plus, plus_failures) = runs[0], runs[1] if len(runs) > 1 else (None, None)
        outcomes = [outcome for outcome, _ in runs]
        deciding = min(outcomes, key=lambda each: (each.status is not Status.HARNESS_ERROR, each.passed))
        return replace(
            verdict_from(replace(deciding, failing_test=None), sealed=True),
            cpu_seconds=round(sum(outcome.cpu_seconds for outcome in outcomes), 4),
            base_status=base.status,
            plus_status=None if plus is None else plus.status,
            base_failures=tuple(base_failures),
            plus_failures=None if plus_failures is None else tuple(plus_failures),
        )


class _Suite:
    def __init__(
        self,
        sandbox: Sandbox,
        problem: Problem,
        tests: InputSuites,
        name: str,
        budget: Budget,
        rules: SuiteRules,
    ) -> None:
        self._sandbox = sandbox
        self._problem = problem
        self._inputs = tests.base if name == "base" else tests.plus
        self._all_failures = rules.all_failures
        # A special rule needs every value itself.
        in_full = tests.oracle is not None
        expected = expectations.cached(sandbox, problem, name, self._inputs, budget.fixed, in_full)
        self.reference_seconds = sum(expected.seconds)
        limits = [max(budget.cpu_seconds(time), rules.time_factor * time) for time in expected.seconds]
        seconds = min(rules.suite_seconds, sum(limits)) + _GRACE_SECONDS
        self._limits = replace(budget.fixed, cpu_seconds=seconds, wall_seconds=2 * seconds)
        self._data: dict[str, Any] = {
            "inputs": packed(self._inputs),
            "expected": expected.replies,
            "limits": limits,
            "start": 0,
            "in_full": in_full or [],
            "timed": False,
            "oracle": tests.oracle,
            "tolerance": tests.tolerance,
            "all_failures": rules.all_failures,
        }
        # One object for every sample, so that a worker keeps it.
        self._from_the_start = self._tests_with(self._data)

    def run(self, program: str) -> tuple[Outcome, list[int]]:
        """The first failure or else the pass, and the indexes of the inputs that failed."""
        first: Outcome | None = None
        failures: list[int] = []
        start, spent = 0, 0.0
        while True:
            outcome, failed, index = self._run_from(program, start)
            first, spent = first or outcome, spent + outcome.cpu_seconds
            failures += failed
            # A call that hits a limit ends the process, so the remaining inputs need a new one.
            was_cut_short = index is not None and index not in failed and _was_stopped_in_a_call(outcome)
            if index is not None and was_cut_short:
                failures.append(index)
                start = index + 1
            is_worth_going_on = (
                self._all_failures and start < len(self._inputs) and spent < self._limits.cpu_seconds
            )
            if not (was_cut_short and is_worth_going_on):
                return first, failures

    def _run_from(self, program: str, start: int) -> tuple[Outcome, list[int], int | None]:
        """Equal values can have different digests, as 2.0 and 2 do. The run is then repeated with full values."""
        data, limits = {**self._data, "start": start}, self._limits
        tests = self._tests_with(data) if start else self._from_the_start
        while True:
            outcome = run_job(self._sandbox, Job(program, limits, tests))
            failed, index, needs_full_value = outcome.results or ([], None, False)
            if not needs_full_value:
                return outcome, failed, index
            if data["in_full"] is True or index in data["in_full"]:
                return (
                    replace(outcome, status=Status.WRONG_ANSWER, message="a digest in place of a value"),
                    [index],
                    index,
                )
            data = self._with_full_values(
                data, range(index, len(self._inputs)) if data["in_full"] else [index]
            )
            tests = self._tests_with(data)
            seconds = self._limits.cpu_seconds + _FULL_VALUE_SECONDS * len(data["in_full"])
            limits = replace(
                limits,
                cpu_seconds=min(seconds, 10 * self._limits.cpu_seconds + _FULL_VALUE_SECONDS),
                wall_seconds=None,
            )

    def _tests_with(self, data: dict[str, Any]) -> Tests:
        return driven("suites", "judge", self._problem.entry_point, data)

    def _with_full_values(self, data: dict[str, Any], indexes: range | list[int]) -> dict[str, Any]:
        inputs = [self._inputs[index] for index in indexes]
        full = expectations.compute(self._sandbox, self._problem, inputs, self._limits, in_full=True)
        expected, limits = list(data["expected"]), list(data["limits"])
        for index, reply in zip(indexes, full.replies, strict=True):
            limits[index] += _FULL_VALUE_SECONDS * (reply != expected[index])
            expected[index] = reply
        return {**data, "expected": expected, "limits": limits, "in_full": [*data["in_full"], *indexes]}


def _was_stopped_in_a_call(outcome: Outcome) -> bool:
    if outcome.status is Status.TIMEOUT:
        return outcome.message == SLOW_CALL
    return outcome.exception is not None and outcome.status is not Status.HARNESS_ERROR
