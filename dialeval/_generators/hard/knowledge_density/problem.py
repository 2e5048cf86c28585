"""What a family of professional texts draws for one case."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from dialeval._generators.draw import Draw

MONEY = "{n}元|${n}"
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@dataclass(frozen=True)
class Problem:
    terms: str
    request: str
    facts: dict[str, Any]  # The arguments of the family's `settle`.
    domain: str
    unit: str = MONEY


def clauses(draw: Draw, title: str, wordings: Iterable[str], **blanks: object) -> str:
    numbered = (f"{number}. {draw.fill(wording, **blanks)}" for number, wording in enumerate(wordings, 1))
    return "\n".join([draw.fill(title), *numbered])


def day(draw: Draw, number: int) -> str:
    """The date of a day of the year, from 0."""
    found = date(2026, 1, 1) + timedelta(number)
    return draw.say(f"{found.month}月{found.day}日", f"{found.day} {_MONTHS[found.month - 1]}")


def month(draw: Draw, number: int) -> str:
    return draw.say(f"{number}月", _MONTHS[number - 1])
