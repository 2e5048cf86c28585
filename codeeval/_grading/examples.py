"""Judges by given inputs and outputs: of a script, or of a function."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from codeeval._grading.budget import Budget
from codeeval._grading.checker import Checker
from codeeval._grading.outputs import outputs_match
from codeeval._grading.prepared import PreparedProblem, driven, generous, packed, with_preamble
from codeeval._grading.verdict import Verdict, verdict_from
from problems.problem import CallExamples, Problem, StdioExamples
from sandbox.job import Job
from sandbox.limits import MAX_OUTPUT_BYTES, Limits
from sandbox.outcome import Outcome, Status
from sandbox.sandbox import Sandbox, run_job

_SHOWN_CHARS = 300


class PreparedExamples(PreparedProblem):
    def __init__(
        self, sandbox: Sandbox, problem: Problem, tests: CallExamples | StdioExamples, budget: Budget
    ) -> None:
        self._sandbox = sandbox
        self._problem = problem
        self._tests = tests
        self._checker: Checker | None = None
        if isinstance(tests, StdioExamples) and tests.checker is not None:
            self._checker = Checker(sandbox, tests.checker, tests)
        # These sets have many tests, and need the reference only to scale the time limit.
        if budget.is_auto and problem.reference:
            self.reference = self._judge(problem.reference, generous(budget.fixed))
        self._limits = budget.limits(self.usual_seconds)
        if isinstance(tests, CallExamples):
            self.is_weak = all(result in (None, [None]) for result in tests.results)
        elif self._may_accept_silence(tests) and self.judge("").passed:
            self.flaw = "a script that prints nothing passes every case; add a case that has an output"

    @staticmethod
    def _may_accept_silence(tests: StdioExamples) -> bool:
        return tests.checker is not None or all(
            any(not text.strip() for text in case) for case in tests.outputs
        )

    def judge(self, program: str) -> Verdict:
        return self._judge(program, self._limits)

    def _judge(self, program: str, limits: Limits) -> Verdict:
        source = with_preamble(self._problem, program)
        if isinstance(self._tests, CallExamples):
            return _judge_calls(self._sandbox, self._problem, self._tests, limits, source)
        return _judge_script(self._sandbox, self._tests, self._checker, limits, source)


def _judge_calls(
    sandbox: Sandbox, problem: Problem, tests: CallExamples, limits: Limits, source: str
) -> Verdict:
    count = len(tests.arguments)
    data = {
        "inputs": packed(tests.arguments),
        "expected": packed(tests.results),
        "limits": [limits.cpu_seconds] * count,
        "start": 0,
        "in_full": True,
        "timed": False,
        "may_be_wrapped": tests.may_be_wrapped,
        "tolerance": tests.tolerance,
    }
    # One more share for loading the program.
    total = limits.cpu_seconds * (count + 1)
    limits = replace(limits, cpu_seconds=total, wall_seconds=total + (limits.wall_seconds or 1))
    outcome = run_job(sandbox, Job(source, limits, driven("calls", "judge", problem.entry_point, data)))
    call = outcome.failing_call and outcome.failing_call.replace(
        problem.entry_point or "", problem.function or "", 1
    )
    return verdict_from(replace(outcome, failing_test=None, failing_call=call), sealed=True)


def _judge_script(
    sandbox: Sandbox, tests: StdioExamples, checker: Checker | None, limits: Limits, source: str
) -> Verdict:
    """Stops at the first failure."""
    spent = 0.0
    for number, (given, expected) in enumerate(zip(tests.inputs, tests.outputs, strict=True), 1):
        room = min(max(limits.output_bytes, 4 * max(map(len, expected), default=0)), MAX_OUTPUT_BYTES)
        stdin = given.encode(errors="replace")
        outcome = run_job(sandbox, Job(source, replace(limits, output_bytes=room), stdin, drops_stderr=True))
        spent += outcome.cpu_seconds
        printed = outcome.stdout.decode(errors="replace")
        if outcome.passed or (tests.any_exit_code and _has_only_exited(outcome)):
            message = _objection(tests, checker, given, expected, printed)
            if message is None:
                continue
            outcome = Outcome(status=Status.WRONG_ANSWER, exception="AssertionError", message=message)
        call, test = f"stdin {_shown(given)}", f"test {number}"
        outcome = replace(
            outcome, cpu_seconds=spent, failing_call=call, returned=_shown(printed), failing_test=test
        )
        return verdict_from(outcome, sealed=True)
    return verdict_from(Outcome(status=Status.PASSED, cpu_seconds=spent), sealed=True)


def _has_only_exited(outcome: Outcome) -> bool:
    return outcome.status is Status.RUNTIME_ERROR and outcome.exception is None


def _objection(
    tests: StdioExamples, checker: Checker | None, given: str, expected: Sequence[str], printed: str
) -> str | None:
    """None if what was printed is right."""
    said: str | None = ""
    for output in expected:
        if checker is not None:
            said = checker.objection(given, output, printed)
        if said is None or (checker is None and outputs_match(printed, output, tests)):
            return None
    return said or f"expected {_shown(expected[0] if expected else '')}"


def _shown(text: str) -> str:
    return repr(text[:_SHOWN_CHARS]) + ("..." if len(text) > _SHOWN_CHARS else "")
