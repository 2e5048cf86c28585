"""Score generated code in a sandbox. The names in `__all__` are the public API; all else may change."""

# ruff: noqa: E402
from codeeval._shadowing import claim_names

claim_names()

from importlib import import_module
from typing import TYPE_CHECKING, Any

from codeeval._evaluator import Evaluator, evaluate
from codeeval._scoring.score import Score
from codeeval._stats import Estimate, pass_at_k
from codeeval._verdict import Verdict
from codeeval._version import __version__
from problems.errors import InputError
from sandbox.errors import HarnessError, SettingError
from sandbox.facade import Sandbox
from sandbox.guest.status import Status
from sandbox.limits import Limits
from sandbox.outcome import Outcome

if TYPE_CHECKING:
    from codeeval._comparison.findings import Comparison
    from codeeval._comparison.tasks import compare
    from codeeval._report.page import report
    from codeeval.compat.opencompass import HumanEvaluator

__all__ = [
    "Comparison",
    "Estimate",
    "Evaluator",
    "HarnessError",
    "HumanEvaluator",
    "InputError",
    "Limits",
    "Outcome",
    "Sandbox",
    "Score",
    "SettingError",
    "Status",
    "Verdict",
    "__version__",
    "compare",
    "evaluate",
    "pass_at_k",
    "report",
]

# Imported on first use, so that `codeeval evaluate` does not pay for them.
_HOMES = {
    "Comparison": "codeeval._comparison.findings",
    "HumanEvaluator": "codeeval.compat.opencompass",
    "compare": "codeeval._comparison.tasks",
    "report": "codeeval._report.page",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
