"""Score a dialog system on five dimensions, and find its weakest.

summary = dialeval.run("config.yaml", "cases/smoke.jsonl", output="reports/smoke.md")
summary.overall.score, summary.weakest
"""

from __future__ import annotations

# First, since codeeval makes sure that `problems` and `sandbox` are ours.
import codeeval  # noqa: F401

# isort: split
from typing import TYPE_CHECKING

from evalbase.lazy import lazy_names

if TYPE_CHECKING:
    from dialeval._evaluation import report, run, score
    from dialeval.cases.selection import Selection
    from dialeval.comparison.comparing import compare
    from dialeval.engine.driver import OutageError
    from dialeval.reports.figures import Score
    from dialeval.reports.summary import Summary
    from evalbase.errors import InputError

__all__ = ["InputError", "OutageError", "Score", "Selection", "Summary", "compare", "report", "run", "score"]

# Imported on first use, so that `dialeval --help` starts at once.
_HOMES = {
    "InputError": "evalbase.errors",
    "OutageError": "dialeval.engine.driver",
    "Score": "dialeval.reports.figures",
    "Selection": "dialeval.cases.selection",
    "Summary": "dialeval.reports.summary",
    "compare": "dialeval.comparison.comparing",
    **dict.fromkeys(("report", "run", "score"), "dialeval._evaluation"),
}

if not TYPE_CHECKING:  # which would then accept any name
    __getattr__, __dir__ = lazy_names(__name__, _HOMES)
