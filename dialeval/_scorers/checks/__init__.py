"""The kinds of machine check. A new kind is a module here and an entry in `_KINDS`."""

from __future__ import annotations

from dialeval._cases.case import Case
from dialeval._scorers.checks.base import Check
from dialeval._scorers.checks.expectations import (
    Actions,
    ExpectedTool,
    MustContain,
    MustMatch,
    MustNotContain,
)
from dialeval._scorers.checks.knowledge.answers import ComputedNumber, NameSet, Ranking
from dialeval._scorers.checks.knowledge.checker import Program
from dialeval._scorers.checks.number import Number
from dialeval._scorers.checks.plans.plan import Plan
from dialeval._scorers.checks.service import Service
from dialeval._scorers.checks.slots import Slot
from dialeval._scorers.numbers import parse_reference

_KINDS: list[type[Check]] = [
    Number,
    Slot,
    ComputedNumber,
    NameSet,
    Ranking,
    Program,
    Plan,
    MustContain,
    MustNotContain,
    MustMatch,
    ExpectedTool,
    Actions,
    Service,
]
CHECKS: dict[str, type[Check]] = {kind.model_fields["kind"].default: kind for kind in _KINDS}


def checks_for(case: Case) -> list[Check]:
    """The case's own checks and expectations. Without checks, a reference that is just a number is checked as one."""
    checks = [check for check in case.checks if isinstance(check, Check)]
    if not checks and case.reference_answer and parse_reference(case.reference_answer) is not None:
        checks.append(Number(value=case.reference_answer))
    return checks + [
        CHECKS[kind].model_validate({"value": value}) for kind, value in case.expectations.items()
    ]
