"""Score a dialog system on five dimensions, and find its weakest.

summary = dialeval.run("config.yaml", "cases/smoke.jsonl", output="reports/smoke.md")
summary.overall.score, summary.weakest
"""

from __future__ import annotations

# First, so that a user's own `problems` or `sandbox` module cannot shadow ours.
import codeeval  # noqa: F401

# isort: split
from typing import TYPE_CHECKING

from evalbase.lazy import lazy_names

if TYPE_CHECKING:
    from dialeval._cases.selection import Selection
    from dialeval._engine.driver import OutageError
    from dialeval._evaluation.api import report, run, score
    from dialeval._reports.figures import Score
    from dialeval._reports.summary import Summary
    from dialeval._tools.comparison.comparing import compare
    from evalbase.errors import InputError

__all__ = ["InputError", "OutageError", "Score", "Selection", "Summary", "compare", "report", "run", "score"]

# Imported on first use, so that `dialeval --help` starts at once.
_HOMES = {
    "InputError": "evalbase.errors",
    "OutageError": "dialeval._engine.driver",
    "Score": "dialeval._reports.figures",
    "Selection": "dialeval._cases.selection",
    "Summary": "dialeval._reports.summary",
    "compare": "dialeval._tools.comparison.comparing",
    **dict.fromkeys(("report", "run", "score"), "dialeval._evaluation.api"),
}

if not TYPE_CHECKING:  # A type checker that saw __getattr__ would accept misspelt names.
    __getattr__, __dir__ = lazy_names(__name__, _HOMES)
