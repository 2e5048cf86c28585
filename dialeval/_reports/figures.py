"""Scores of sets of results. What is unscored stays out of a score, and shows in its bounds and coverage."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import comb, hypot
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple, TypeVar

from dialeval._cases.case import Case
from dialeval._scorers.result import PASS_MARK, Result
from evalbase.stats.estimates import clustered_mean

K = TypeVar("K", bound=Hashable)


class Row(NamedTuple):
    case: Case
    result: Result


Measure = Callable[[Result], float | None]


class Share(NamedTuple):
    """One case's part in a rate: its value, if that is known, and the least and the most that it can be."""

    cluster: str
    value: float | None
    floor: float
    ceiling: float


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


def score_of(rows: Iterable[Row], measure: Measure = attrgetter("score")) -> Score:
    return estimate([(1, shares_of(rows, measure))])


def weighted_score(parts: Mapping[str, list[Row]], weights: Mapping[str, float]) -> Score:
    return estimate([(weights[name], shares_of(rows)) for name, rows in parts.items()])


def metric(name: str) -> Measure:
    return lambda result: result.metrics.get(name)


def shares_of(rows: Iterable[Row], measure: Measure = attrgetter("score")) -> list[Share]:
    shares = []
    for repeats in by_case(rows).values():
        known = [value for _, result in repeats if (value := measure(result)) is not None]
        floor, gap = sum(known) / len(repeats), 1 - len(known) / len(repeats)
        shares.append(Share(repeats[0].case.cluster, fmean(known) if known else None, floor, floor + gap))
    return shares


def pass_k(rows: Iterable[Row], k: int) -> Score:
    """The chance that all of k repeats of a case pass, estimated without bias from however many there are."""
    shares = []
    for repeats in by_case(rows).values():
        known = known_scores(repeats)
        passed, total = sum(score >= PASS_MARK for score in known), len(repeats)
        value = comb(passed, k) / comb(len(known), k) if len(known) >= k else None
        low, high = (comb(count, k) / comb(total, k) for count in (passed, passed + total - len(known)))
        shares.append(Share(repeats[0].case.cluster, value, low, high))
    return estimate([(1, shares)])


def estimate(parts: Iterable[tuple[float, Sequence[Share]]]) -> Score:
    """The weighted mean of the parts that have a figure. The bounds and the coverage count the others too."""
    counted = [(weight, shares) for weight, shares in parts if weight and shares]
    known = [
        (weight, [(each.cluster, each.value) for each in shares if each.value is not None])
        for weight, shares in counted
    ]
    cases, scored = (sum(len(some) for _, some in lists) for lists in (counted, known))
    if not scored:
        return Score(score=None, interval=None, bounds=(0, 1), coverage=0, scored=0, unscored=cases)
    total = sum(weight for weight, _ in counted)
    floor = sum(weight * fmean(each.floor for each in shares) for weight, shares in counted) / total
    ceiling = sum(weight * fmean(each.ceiling for each in shares) for weight, shares in counted) / total
    mean = clustered_mean(
        [stratum for _, stratum in known if stratum], [weight for weight, stratum in known if stratum]
    )
    # Rounded, so that a score that equals a gate does not miss it through floating-point error.
    value, low, high, floor, ceiling, coverage = (
        round(figure, 10) for figure in (*mean, floor, ceiling, 1 - ceiling + floor)
    )
    return Score(
        score=value,
        interval=(low, high),
        bounds=(floor, ceiling),
        coverage=coverage,
        scored=scored,
        unscored=cases - scored,
    )


def is_clearly_below(one: Score, other: Score) -> bool:
    """Whether the gap between two independent scores exceeds what their intervals allow (Newcombe's method)."""
    if one.score is None or other.score is None or not (one.interval and other.interval):
        return False
    return other.score - one.score > hypot(one.interval[1] - one.score, other.score - other.interval[0])
