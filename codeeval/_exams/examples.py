"""Judges by given inputs and outputs: of a script, or of a function."""

from __future__ import annotations

import functools
from dataclasses import replace

from codeeval._exams.budget import Budget
from codeeval._exams.checker import CheckerFailed, accepts, try_out
from codeeval._exams.exam import Exam, driven, generous, packed, with_preamble
from codeeval._exams.outputs import outputs_match
from codeeval._verdict import Verdict, unusable, verdict_from
from problems.problem import CallExamples, Problem, StdioExamples
from sandbox.facade import Sandbox, run_job
from sandbox.guest.status import Status
from sandbox.job import Job
from sandbox.limits import MAX_OUTPUT_BYTES, Limits
from sandbox.outcome import Outcome

_SHOWN_CHARS = 300


def prepare_examples_exam(
    sandbox: Sandbox, problem: Problem, tests: CallExamples | StdioExamples, budget: Budget
) -> Exam:
    def judge(limits: Limits, program: str) -> Verdict:
        source = with_preamble(problem, program)
        if isinstance(tests, CallExamples):
            return _judge_calls(sandbox, problem, tests, limits, source)
        try:
            return _judge_script(sandbox, tests, limits, source)
        except CheckerFailed as error:
            return unusable(str(error), error.missing_module)

    if isinstance(tests, StdioExamples) and tests.checker is not None:
        try:
            try_out(sandbox, tests.checker, tests)
        except CheckerFailed as error:
            verdict = unusable(str(error), error.missing_module)
            return Exam(lambda program: verdict)
    # These sets have many tests and no need of the reference otherwise.
    reference = (
        judge(generous(budget.fixed), problem.reference) if budget.is_auto and problem.reference else None
    )
    limits = budget.limits(reference.cpu_seconds if reference and reference.passed else None)
    return Exam(functools.partial(judge, limits), reference)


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


def _judge_script(sandbox: Sandbox, tests: StdioExamples, limits: Limits, source: str) -> Verdict:
    """Stops at the first failure."""
    spent = 0.0
    for number, (given, expected) in enumerate(zip(tests.inputs, tests.outputs, strict=True), 1):
        room = min(max(limits.output_bytes, 4 * max(map(len, expected), default=0)), MAX_OUTPUT_BYTES)
        outcome = sandbox.run_script(
            source, stdin=given.encode(errors="replace"), limits=replace(limits, output_bytes=room)
        )
        spent += outcome.cpu_seconds
        printed = outcome.stdout.decode(errors="replace")
        if outcome.passed or (tests.any_exit_code and _has_only_exited(outcome)):
            if any(_is_accepted(sandbox, tests, given, output, printed) for output in expected):
                continue
            message = f"expected {_shown(expected[0] if expected else '')}"
            outcome = Outcome(status=Status.WRONG_ANSWER, exception="AssertionError", message=message)
        call, test = f"stdin {_shown(given)}", f"test {number}"
        outcome = replace(
            outcome, cpu_seconds=spent, failing_call=call, returned=_shown(printed), failing_test=test
        )
        return verdict_from(outcome, sealed=True)
    return verdict_from(Outcome(status=Status.PASSED, cpu_seconds=spent), sealed=True)


def _has_only_exited(outcome: Outcome) -> bool:
    return outcome.status is Status.RUNTIME_ERROR and outcome.exception is None


def _is_accepted(sandbox: Sandbox, tests: StdioExamples, given: str, expected: str, printed: str) -> bool:
    if tests.checker is None:
        return outputs_match(printed, expected, tests)
    return accepts(sandbox, tests.checker, given, expected, printed)


def _shown(text: str) -> str:
    return repr(text[:_SHOWN_CHARS]) + "..." * (len(text) > _SHOWN_CHARS)
