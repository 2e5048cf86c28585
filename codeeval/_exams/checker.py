"""Runs a problem's own `check(input, expected, actual)`, and tells its failures from the answer's."""

from __future__ import annotations

from problems.problem import StdioExamples
from sandbox.facade import Sandbox
from sandbox.guest.status import Status
from sandbox.limits import Limits
from sandbox.outcome import Outcome

_LIMITS = Limits(cpu_seconds=60)
# How a checker ends on a malformed answer: `int("x")`, `exit(1)`, or a list of the length that the answer claims.
_REJECTIONS = (Status.RUNTIME_ERROR, Status.EARLY_EXIT, Status.MEMORY_LIMIT)


class CheckerFailed(Exception):
    def __init__(self, complaint: str, outcome: Outcome) -> None:
        cause = outcome.message or outcome.exception or (None if outcome.passed else outcome.status)
        super().__init__(f"the checker {complaint}" + (f": {cause}" if cause else ""))
        self.missing_module = outcome.missing_module


def try_out(sandbox: Sandbox, checker: str, tests: StdioExamples) -> None:
    """A checker that raises is taken to have met a malformed answer, so it must first be seen to work."""
    calls = [
        (given, outputs[0], outputs[0]) for given, outputs in zip(tests.inputs, tests.outputs, strict=True)
    ]
    trial = sandbox.run_calls(checker, "check", calls, limits=_LIMITS)
    if not (trial.passed and all(trial.results)):
        raise CheckerFailed("does not accept the expected outputs", trial)
    # Such a checker's no, be it "WA" or (False, "why"), would count as a yes.
    if any(isinstance(result, (str, bytes, tuple, list, dict)) for result in trial.results):
        raise CheckerFailed("must return True or False", trial)


def accepts(sandbox: Sandbox, checker: str, given: str, expected: str, printed: str) -> bool:
    outcome = sandbox.run_calls(checker, "check", [(given, expected, printed)], limits=_LIMITS)
    if not outcome.passed and outcome.status not in _REJECTIONS:
        raise CheckerFailed("gave no verdict", outcome)
    return outcome.passed and bool(outcome.results[0])
