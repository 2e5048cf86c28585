"""The reply's final number against the reference."""

from __future__ import annotations

import re

from pydantic import Field, field_validator

from dialeval._scorers.checks.base import Attempt, Check
from dialeval._scorers.numbers import check_number, parse_reference
from dialeval._scorers.numbers.comparison import NumberCheck
from dialeval._scorers.numbers.units import Quantity
from dialeval._scorers.result import Finding
from evalbase.config.validation import Text

_AMOUNT_IN_WORDS = re.compile(
    r"[倍半番俩仨]|一样|相同|不变|全部|\b(?:doubl|tripl|twice|half|halv|same|unchanged|dozen|single)",
    re.IGNORECASE,
)


class Number(Check):
    failure = ("Wrong or missing number", "数值不对或未给出")
    reads_prose = True

    kind: str = "number"
    value: Text
    tolerance: float | None = Field(default=None, ge=0)

    @field_validator("value")
    @classmethod
    def _is_a_number(cls, value: str) -> str:
        _quantity(value)
        return value

    @property
    def quantity(self) -> Quantity:
        return _quantity(self.value)

    def verify(self, attempt: Attempt) -> Finding:
        outcome = check_number(
            attempt.reply, self.quantity, question=attempt.case.prompt, tolerance=self.tolerance
        )
        return self.finding(outcome, attempt.reply)

    def finding(self, outcome: NumberCheck, reply: str) -> Finding:
        # A reply with no amount scores 0. Left undecided, it would escape the score when there is no judge.
        if outcome.reason == "no_number" and self.quantity.value and not _AMOUNT_IN_WORDS.search(reply):
            return Finding(score=0, rule="no_answer")
        if outcome.correct is None:
            return Finding(score=None, detail=outcome.reason)
        detail = f"{outcome.found} {'=' if outcome.correct else '≠'} {self.value}" if outcome.found else ""
        return Finding(score=float(outcome.correct), detail=detail, rule=outcome.rule or outcome.reason)


def _quantity(text: str) -> Quantity:
    quantity = parse_reference(text)
    if quantity is None:
        raise ValueError(f"must be one number with an optional unit, not {text!r}")
    return quantity
