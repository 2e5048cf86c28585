"""How the makers of each set compare what a script prints with what is expected."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from problems.problem import StdioExamples

OutputRule = Literal["apps", "codecontests", "livecodebench"]

# numpy's default closeness in APPS, and an absolute difference in CodeContests.
_CLOSE = 1e-5


def compared_as(rule: OutputRule, tests: StdioExamples, tolerance: float | None = None) -> StdioExamples:
    """A `tolerance` that the row declares takes the place of the set's own."""
    is_own = tolerance is None
    return replace(
        tests,
        layout="lines" if rule == "livecodebench" else "words",
        tolerance=_CLOSE if is_own and rule == "apps" else tolerance or 0.0,
        margin=_CLOSE if is_own and rule == "codecontests" else 0.0,
        spelling_counts=rule != "codecontests",
        any_exit_code=rule == "livecodebench",
    )
