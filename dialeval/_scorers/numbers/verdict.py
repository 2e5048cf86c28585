"""The outcome of the numeric rule."""

from dataclasses import dataclass
from typing import Literal

Reason = Literal[
    "match",
    "wrong_value",
    "wrong_unit",
    "hedged",
    "absent",
    "no_number",
    "ambiguous",
    "unclear_unit",
    "unclear_sign",
    "imprecise",
]

_FAILURES: frozenset[Reason] = frozenset({"wrong_value", "wrong_unit", "hedged", "absent"})


@dataclass(frozen=True)
class NumberCheck:
    correct: bool | None  # None: undecided, for a judge
    found: str | None  # the reply's final answer as read, without markup
    reason: Reason


def is_failure(reason: Reason) -> bool:
    return reason in _FAILURES


def conclude(reason: Reason, found: str | None = None) -> NumberCheck:
    return NumberCheck(True if reason == "match" else False if is_failure(reason) else None, found, reason)
