"""Runs a problem's own `check(input, expected, actual)`, and tells its failures from the answer's."""

from __future__ import annotations

from codeeval._grading.prepared import ProblemError
from problems.problem import StdioExamples
from sandbox.limits import Limits
from sandbox.outcome import Outcome, Status
from sandbox.sandbox import Sandbox

_LIMITS = Limits(cpu_seconds=60)
# How a checker ends on a malformed answer: `int("x")`, `exit(1)`, or a list of the length that the answer claims.
_REJECTIONS = (Status.RUNTIME_ERROR, Status.EARLY_EXIT, Status.MEMORY_LIMIT)


def verify(sandbox: Sandbox, checker: str, tests: StdioExamples) -> None:
    """A checker that raises is taken to have met a malformed answer, so it must first be seen to work."""
    calls = [
        (given, outputs[0], outputs[0]) for given, outputs in zip(tests.inputs, tests.outputs, strict=True)
    ]
    outcome = sandbox.run_calls(checker, "check", calls, limits=_LIMITS)
    if not (outcome.passed and all(outcome.results)):
        raise _failure("does not accept the expected outputs", outcome)
    # Such a checker's no, be it "WA" or (False, "why"), would count as a yes.
    if any(isinstance(result, (str, bytes, tuple, list, dict)) for result in outcome.results):
        raise _failure("must return True or False", outcome)


def accepts(sandbox: Sandbox, checker: str, given: str, expected: str, printed: str) -> bool:
    outcome = sandbox.run_calls(checker, "check", [(given, expected, printed)], limits=_LIMITS)
    if not outcome.passed and outcome.status not in _REJECTIONS:
        raise _failure("gave no verdict", outcome)
    return outcome.passed and bool(outcome.results[0])


def _failure(complaint: str, outcome: Outcome) -> ProblemError:
    cause = outcome.message or outcome.exception or (None if outcome.passed else outcome.status)
    return ProblemError(f"the checker {complaint}" + (f": {cause}" if cause else ""), outcome.missing_module)
