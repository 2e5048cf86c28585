"""Score generated code in a sandbox. The names in `__all__` are the public API; all else may change."""

# ruff: noqa: E402
from codeeval._shadowing import claim_names

claim_names()

from typing import TYPE_CHECKING

from codeeval._evaluator import Evaluator, evaluate
from codeeval._grading.verdict import Verdict
from codeeval._scoring.score import Score
from evalbase.errors import InputError
from evalbase.lazy import lazy_names
from evalbase.stats.estimates import Estimate
from evalbase.stats.pass_at_k import pass_at_k
from evalbase.version import __version__
from sandbox.commands import Command
from sandbox.errors import HarnessError, SettingError
from sandbox.limits import Limits
from sandbox.outcome import Outcome, Status
from sandbox.sandbox import Sandbox
from sandbox.toolchain import Toolchain

if TYPE_CHECKING:
    from codeeval._comparison import compare
    from codeeval._report.page import report
    from codeeval.compat.opencompass import HumanEvaluator
    from evalbase.comparison.findings import Comparison

__all__ = [
    "Command",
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
    "Toolchain",
    "Verdict",
    "__version__",
    "compare",
    "evaluate",
    "pass_at_k",
    "report",
]

# Imported on first use, so that `codeeval evaluate` does not pay for them.
_HOMES = {
    "Comparison": "evalbase.comparison.findings",
    "HumanEvaluator": "codeeval.compat.opencompass",
    "compare": "codeeval._comparison",
    "report": "codeeval._report.page",
}

if not TYPE_CHECKING:  # a type checker would accept any name from a module with __getattr__
    __getattr__, __dir__ = lazy_names(__name__, _HOMES)
