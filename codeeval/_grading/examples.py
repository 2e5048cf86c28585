"""Judges by given inputs and outputs: of a script, or of a function."""

from __future__ import annotations

import marshal
import threading
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from codeeval._grading.budget import Budget
from codeeval._grading.checker import Checker
from codeeval._grading.outputs import outputs_match
from codeeval._grading.prepared import PreparedProblem, driven, generous, packed, preamble_for
from codeeval._grading.runners import Runner
from codeeval._grading.verdict import Verdict, verdict_from
from problems.problem import CallExamples, Problem, StdioExamples
from sandbox.job import Case, Cases, Job, Tests
from sandbox.limits import Limits
from sandbox.outcome import Outcome, Status
from sandbox.sandbox import Sandbox, run_job

_SHOWN_CHARS = 300
# Calls travel in parts of about this size, so that a large problem is never in memory as a whole.
_PART_BYTES = 2**20
# A thread stays with one problem for a while. Keeping a part for every problem would fill the memory.
_last_used = threading.local()


class _Step(NamedTuple):
    """One job's worth of cases."""

    outcome: Outcome
    right: int


class _PreparedExamples(PreparedProblem):
    def __init__(
        self, sandbox: Sandbox, problem: Problem, count: int, budget: Budget, counts_cases: bool
    ) -> None:
        """With `counts_cases` a program goes on after a failure, and its verdict says how many cases it passed."""
        self._sandbox = sandbox
        self._problem = problem
        self._count = count
        self._counts_cases = counts_cases
        # These sets have many tests, and need the reference only to scale the time limit.
        if budget.is_auto and problem.reference:
            self.reference = self._judge(problem.reference, generous(budget.fixed))
        self._limits = budget.limits(self.usual_seconds)

    def judge(self, program: str) -> Verdict:
        return self._judge(program, self._limits)

    def _judge(self, program: str, limits: Limits) -> Verdict:
        """The verdict is that of the first failure."""
        program = program.removeprefix("\ufeff")
        job = Job(program, limits, b"", preamble=preamble_for(self._problem, program))
        deciding, right, spent = Outcome(status=Status.PASSED), 0, 0.0
        for step in self._steps(job):
            right, spent = right + step.right, spent + step.outcome.cpu_seconds
            if not step.outcome.passed and (deciding.passed or step.outcome.status is Status.HARNESS_ERROR):
                deciding = step.outcome
            if not (deciding.passed or self._counts_cases) or deciding.status is Status.SYNTAX_ERROR:
                break
        verdict = verdict_from(replace(deciding, cpu_seconds=spent), sealed=True)
        return (
            replace(verdict, tests_passed=right, tests_total=self._count) if self._counts_cases else verdict
        )

    @abstractmethod
    def _steps(self, job: Job) -> Iterator[_Step]:
        """Runs the job's program on each case once."""


class PreparedScript(_PreparedExamples):
    def __init__(
        self,
        sandbox: Sandbox,
        runner: Runner | None,
        problem: Problem,
        tests: StdioExamples,
        budget: Budget,
        *,
        counts_cases: bool,
    ) -> None:
        """`runner` is for a language other than Python."""
        self._runner = runner
        self._tests = tests
        self._cases = _EncodedCases(tests)
        self._checker = None if tests.checker is None else Checker(sandbox, tests.checker, tests)
        super().__init__(sandbox, problem, len(tests.inputs), budget, counts_cases)
        may_accept_silence = tests.checker is not None or all(
            any(not text.strip() for text in case) for case in tests.outputs
        )
        if may_accept_silence and all(self._objection(case, "") is None for case in range(self._count)):
            self.flaw = "a script that prints nothing passes every case; add a case that has an output"

    def _steps(self, job: Job) -> Iterator[_Step]:
        start, runner = 0, self._runner
        if runner is not None:
            built = runner.built(str(job.source), job.limits)
            if isinstance(built, Outcome):
                yield _Step(built, 0)
                return
            job = built
        while start < self._count:
            cases = Cases(self._cases, start)
            outcome = (
                runner.run(job, cases) if runner else run_job(self._sandbox, replace(job, against=cases))
            )
            # There are no results if the program brought down its worker.
            last, is_known = outcome.results or (start, False)
            if runner and self.explains_failures and outcome.status in (Status.RUNTIME_ERROR, Status.CRASHED):
                again = runner.run(job, self._cases[last].stdin)  # this time with its stderr
                if again.exit_code == outcome.exit_code:
                    outcome = replace(outcome, status=again.status, message=again.message)
            outcome = outcome if is_known else self._looked_at(outcome, last)
            yield _Step(outcome, last - start + outcome.passed)
            start = last + 1

    def _looked_at(self, outcome: Outcome, number: int) -> Outcome:
        """For a case that failed, or that printed something other than the expected text."""
        printed = outcome.stdout.decode(errors="replace")
        # Only Python tells an exit from an exception.
        has_only_exited = outcome.status is Status.RUNTIME_ERROR and not (outcome.exception or self._runner)
        if outcome.passed or (self._tests.any_exit_code and has_only_exited):
            message = self._objection(number, printed)
            if message is None:
                return replace(outcome, status=Status.PASSED)
            outcome = replace(
                outcome, status=Status.WRONG_ANSWER, exception="AssertionError", message=message
            )
        call = f"stdin {_shown(self._tests.inputs[number])}"
        return replace(
            outcome, failing_call=call, returned=_shown(printed), failing_test=f"test {number + 1}"
        )

    def _objection(self, number: int, printed: str) -> str | None:
        """None if what was printed is right."""
        tests, checker = self._tests, self._checker
        expected = tests.outputs[number]
        said: str | None = ""
        for output in expected:
            if checker is not None:
                said = checker.objection(tests.inputs[number], output, printed)
            if said is None or (checker is None and outputs_match(printed, output, tests)):
                return None
        return said or f"expected {_shown(expected[0] if expected else '')}"


class _EncodedCases:
    """Each is made when a worker needs it, since the tests may lie on disk."""

    def __init__(self, tests: StdioExamples) -> None:
        self._tests = tests

    def __len__(self) -> int:
        return len(self._tests.inputs)

    def __getitem__(self, number: int) -> Case:
        tests = self._tests
        stdin, *outputs = (
            text.encode(errors="replace") for text in (tests.inputs[number], *tests.outputs[number])
        )
        return Case(stdin, outputs, accepts_equal=tests.checker is None)


class PreparedCalls(_PreparedExamples):
    def __init__(
        self, sandbox: Sandbox, problem: Problem, tests: CallExamples, budget: Budget, *, counts_cases: bool
    ) -> None:
        self._tests = tests
        self._token = object()  # a thread that held this problem itself would keep its sandbox open
        super().__init__(sandbox, problem, len(tests.arguments), budget, counts_cases)
        self.is_weak = all(result in (None, [None]) for result in tests.results)

    def _steps(self, job: Job) -> Iterator[_Step]:
        problem, seconds, start = self._problem, job.limits.cpu_seconds, 0
        while start < self._count:
            tests = self._part(start, seconds) if start else self._first_part(seconds)
            # One more share for loading the program.
            total = seconds * (len(tests.data["limits"]) + 1)
            limits = replace(
                job.limits, cpu_seconds=total, wall_seconds=total + (job.limits.wall_seconds or 1)
            )
            outcome = run_job(self._sandbox, replace(job, limits=limits, against=tests))
            # There are no results if the program did not load, which would be the same for every call.
            right, last = outcome.results or (0, self._count)
            call = outcome.failing_call and outcome.failing_call.replace(
                problem.entry_point or "", problem.function or "", 1
            )
            yield _Step(replace(outcome, failing_test=None, failing_call=call), right)
            start += last + 1

    def _first_part(self, seconds: float) -> Tests:
        """A worker that is given the same object again is not sent it again."""
        if getattr(_last_used, "owner", None) != (self._token, seconds):
            _last_used.owner, _last_used.part = (self._token, seconds), self._part(0, seconds)
        part: Tests = _last_used.part
        return part

    def _part(self, start: int, seconds: float) -> Tests:
        tests, size = self._tests, 0
        arguments: list[Any] = []
        results: list[Any] = []
        for number in range(start, self._count):
            arguments.append(tests.arguments[number])
            results.append(tests.results[number])
            size += len(marshal.dumps((arguments[-1], results[-1])))
            if size >= _PART_BYTES:
                break
        data = {
            "inputs": packed(arguments),
            "expected": packed(results),
            "limits": [seconds] * len(arguments),
            "start": 0,
            "in_full": True,
            "timed": False,
            "may_be_wrapped": tests.may_be_wrapped,
            "tolerance": tests.tolerance,
            "goes_on": self._counts_cases,
        }
        return driven("calls", "judge", self._problem.entry_point, data)


def _shown(text: str) -> str:
    return repr(text[:_SHOWN_CHARS]) + ("..." if len(text) > _SHOWN_CHARS else "")
