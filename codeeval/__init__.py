"""Score generated code in a sandbox. The names in `__all__` are the public API; all else may change."""

from typing import TYPE_CHECKING, Any

from codeeval._evaluator import Evaluator, evaluate
from codeeval._score import Score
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
    from codeeval.compat.opencompass import HumanEvaluator

__all__ = [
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
    "evaluate",
    "pass_at_k",
]


def __getattr__(name: str) -> Any:
    """The drop-in is loaded on first use, so that the command does not pay for it."""
    if name != "HumanEvaluator":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from codeeval.compat.opencompass import HumanEvaluator

    return HumanEvaluator
