"""Runs a problem's own `check(input, expected, actual)`.

Whether it works is settled before it sees a sample, so that no answer can turn its own failure into the problem's.
"""

from __future__ import annotations

from codeeval._grading.prepared import ProblemError
from problems.problem import StdioExamples
from sandbox.limits import Limits
from sandbox.outcome import Outcome, Status
from sandbox.sandbox import Sandbox

_FOR_ALL_EXPECTED_OUTPUTS = Limits(cpu_seconds=60)
# One answer gets these seconds, and this many times what all the expected outputs took.
_LEAST_SECONDS, _FACTOR = 2, 4
# How a checker ends on a malformed answer: `int("x")`, `exit(1)`, or a list of the length that the answer claims.
_REJECTIONS = (Status.RUNTIME_ERROR, Status.EARLY_EXIT, Status.MEMORY_LIMIT)
_DEFECTS = (Status.MISSING_MODULE, Status.CRASHED)
# Such a checker's no, be it "WA" or (False, "why"), would count as a yes.
_NOT_VERDICTS = (str, bytes, tuple, list, dict)


class Checker:
    def __init__(self, sandbox: Sandbox, source: str, tests: StdioExamples) -> None:
        """Raises ProblemError unless it accepts the expected outputs, and can judge another."""
        self._sandbox = sandbox
        self._source = source
        calls = [
            (given, outputs[0], outputs[0])
            for given, outputs in zip(tests.inputs, tests.outputs, strict=True)
        ]
        right = sandbox.run_calls(source, "check", calls, limits=_FOR_ALL_EXPECTED_OUTPUTS)
        if not (right.passed and all(filter(_is_verdict, right.results))):
            raise _failure("does not accept the expected outputs", right)
        self._limits = Limits(cpu_seconds=_LEAST_SECONDS + _FACTOR * right.cpu_seconds)
        given, expected, _ = calls[0]
        other = self._run(given, expected, f"{expected.rstrip()}1\n")
        if other.status in _DEFECTS:
            raise _failure("gave no verdict", other)
        if any(not _is_verdict(result) for result in (*right.results, *other.results)):
            raise _failure("must return True or False", right)

    def objection(self, given: str, expected: str, printed: str) -> str | None:
        """None if it accepts, an empty text if it declines, and otherwise how it ended."""
        if printed == expected:
            return None
        outcome = self._run(given, expected, printed)
        if not outcome.passed:
            return (
                ""
                if outcome.status in _REJECTIONS
                else f"the checker ended as {outcome.status} on this output"
            )
        return None if _is_verdict(outcome.results[0]) and outcome.results[0] else ""

    def _run(self, given: str, expected: str, printed: str) -> Outcome:
        return self._sandbox.run_calls(
            self._source, "check", [(given, expected, printed)], limits=self._limits
        )


def _is_verdict(result: object) -> bool:
    """An array of several comparisons is neither true nor false."""
    return not isinstance(result, _NOT_VERDICTS) and getattr(result, "size", 1) == 1


def _failure(complaint: str, outcome: Outcome) -> ProblemError:
    cause = outcome.message or outcome.exception or (None if outcome.passed else outcome.status)
    return ProblemError(f"the checker {complaint}" + (f": {cause}" if cause else ""), outcome.missing_module)
