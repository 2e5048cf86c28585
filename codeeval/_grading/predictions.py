"""Judges a prediction of a function's output, or of an input that gives an output.

The answer is read in the sample's process, and only its value crosses. So it cannot change the comparison.
"""

from __future__ import annotations

from dataclasses import replace

from codeeval._grading.budget import Budget
from codeeval._grading.prepared import PreparedProblem, source_of
from codeeval._grading.verdict import Verdict, restated, verdict_from
from problems.problem import Prediction
from sandbox.job import Job, Tests
from sandbox.outcome import Status
from sandbox.sandbox import Sandbox, run_job

_INPUT_TESTS = """
__positional, __named = answer()
try:
    __returned = f(*__positional, **__named)
except Exception as __error:
    assert False, "f raises %s: %s" % (__error.__class__.__name__, __error)
"""


def literal_program(text: str) -> str:
    """Defines `answer`, which gives the value of a literal."""
    return f"{source_of('drivers', 'predictions')}\ndef answer():\n    return literal({text!r})\n"


class PreparedPrediction(PreparedProblem):
    def __init__(self, sandbox: Sandbox, tests: Prediction, budget: Budget) -> None:
        self._sandbox = sandbox
        self._prediction = tests
        self._limits = budget.fixed
        finding = f"{tests.code}\n{_INPUT_TESTS}" if tests.asked == "input" else "__returned = answer()"
        comparing = f"assert ({tests.output}\n) == __returned, 'it gives %.200r' % (__returned,)"
        self._tests = Tests(source=f"{finding}\n{comparing}\n", entry_point="answer")

    def judge(self, program: str) -> Verdict:
        source = literal_program(program)
        if self._prediction.asked == "input":
            source += f"def answer():\n    return arguments({program!r}, {self._prediction.code!r})\n"
        outcome = run_job(self._sandbox, Job(source, self._limits, self._tests))
        verdict = verdict_from(
            replace(outcome, failing_call=None, failing_test=None, returned=None), sealed=True
        )
        is_unreadable = verdict.exception == "SyntaxError" and verdict.status is Status.RUNTIME_ERROR
        return restated(verdict, Status.SYNTAX_ERROR, verdict.message) if is_unreadable else verdict
