"""Scores of sets of results. What is unscored stays out of a score, and shows in its bounds and coverage."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, TypeVar

from dialeval._cases.case import Case
from dialeval._scorers.result import Result
from evalbase.stats.estimates import clustered_mean

K = TypeVar("K", bound=Hashable)


class Row(NamedTuple):
    case: Case
    result: Result


@dataclass(frozen=True, kw_only=True)
class Score:
    """All figures run from 0 to 1. A case's repeats are averaged first, so each case counts once."""

    score: float | None
    interval: tuple[float, float] | None  # 95%, for the cases that were scored.
    bounds: tuple[float, float]  # The score if everything unscored were wrong, and if it were right.
    coverage: float
    scored: int
    unscored: int


def grouped(rows: Iterable[Row], key: Callable[[Row], K]) -> dict[K, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)


def by_case(rows: Iterable[Row]) -> dict[str, list[Row]]:
    return grouped(rows, lambda row: row.case.case_id)


def known_scores(rows: Iterable[Row]) -> list[float]:
    return [result.score for _, result in rows if result.score is not None]


def score_of(rows: Iterable[Row]) -> Score:
    return weighted_score({"": list(rows)}, {"": 1})


def weighted_score(parts: Mapping[str, list[Row]], weights: Mapping[str, float]) -> Score:
    """The weighted mean of the parts that have a score. The bounds and the coverage count the others too."""
    strata, strata_weights = [], []
    total = earned = covered = 0.0
    scored = cases = 0
    for name, rows in parts.items():
        if not rows or not weights[name]:
            continue
        groups = by_case(rows).values()
        stratum = []
        for repeats in groups:
            scores = known_scores(repeats)
            share = weights[name] / len(groups) / len(repeats)
            earned += share * sum(scores)
            covered += share * len(scores)
            if scores:
                stratum.append((repeats[0].case.cluster, fmean(scores)))
        total += weights[name]
        scored, cases = scored + len(stratum), cases + len(groups)
        if stratum:
            strata.append(stratum)
            strata_weights.append(weights[name])
    if not strata:
        return Score(score=None, interval=None, bounds=(0, 1), coverage=0, scored=0, unscored=cases)
    # Rounded, so that a score that equals a gate does not miss it through floating-point error.
    value, low, high, floor, ceiling, coverage = (
        round(figure, 10)
        for figure in (
            *clustered_mean(strata, strata_weights),
            *(part / total for part in (earned, earned + total - covered, covered)),
        )
    )
    return Score(
        score=value,
        interval=(low, high),
        bounds=(floor, ceiling),
        coverage=coverage,
        scored=scored,
        unscored=cases - scored,
    )
