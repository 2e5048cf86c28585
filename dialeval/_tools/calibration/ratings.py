"""Replies that both a judge and people have scored, whatever file they came from."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from dialeval._scorers.result import Verdict
from evalbase.config.validation import fold

_NO_SCORE = frozenset({"", "-", "--", "—", "/", "?", "na", "n/a", "#n/a", "nan", "null", "none", "无"})
_NUMBER = re.compile(r"'?([-+]?(?:\d+(?:[.,。]\d*)?|\.\d+)(?:e[-+]?\d+)?)\s*(?:分|(%))?", re.ASCII)
_LARGEST = 1e9


class Scale(NamedTuple):
    low: float
    high: float

    def share(self, score: float) -> float:
        return (score - self.low) / (self.high - self.low)

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"


MARKS, SHARES = Scale(1, 5), Scale(0, 1)


@dataclass(frozen=True)
class Rating:
    """One reply. Every score runs from 0 to 1."""

    group: str  # The scenario or question, whose replies are held out together.
    verdicts: Sequence[Verdict]
    raters: Mapping[str, float]
    system: str = ""

    # Rounded, so that equal means are ties whatever the order of their terms.
    @property
    def judge(self) -> float:
        return round(fmean(verdict.score or 0 for verdict in self.verdicts), 10)

    @property
    def human(self) -> float:
        return round(fmean(self.raters.values()), 10)


@dataclass(frozen=True)
class RatedDimension:
    ratings: Sequence[Rating]
    weights: Mapping[str, float] = field(default_factory=dict)  # Of the sub-scores, before any refit.
    human_scale: Scale = MARKS
    judge_scale: Scale = SHARES


class RuleRating(NamedTuple):
    """A rule's verdict that people have audited."""

    case_id: str
    repeat: int
    rule: float
    human: float


def parse_score(cell: object) -> float | None:
    """A number as people type it and spreadsheets save it. None is a blank; anything else a ValueError."""
    if cell is None or (text := fold(str(cell))) in _NO_SCORE:
        return None
    found = _NUMBER.fullmatch(text)
    if found is None or abs(value := float(re.sub("[,。]", ".", found[1]))) > _LARGEST:
        raise ValueError(f"is {str(cell)[:30]!r}, not a number")
    return value / 100 if found[2] else value
