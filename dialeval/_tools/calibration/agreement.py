"""How far two columns of scores agree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Column = NDArray[np.float64]
Indices = NDArray[np.intp]

_RESAMPLES = 400
_FEWEST_PAIRS = 3
_FEWEST_GROUPS = 5


@dataclass(frozen=True)
class Agreement:
    """A figure is None where it is undefined: with under three rows, or a column that does not vary."""

    rows: int
    pearson: float | None
    spearman: float | None
    kendall: float | None
    kappa: float | None
    identical: float | None


def agreement(first: Sequence[float], second: Sequence[float]) -> Agreement:
    one, other = np.round(first, 10), np.round(second, 10)
    identical = float(np.mean(one == other)) if len(one) else None
    if (ranked := spearman(one, other)) is None:
        return Agreement(len(one), None, None, None, None, identical)
    # Cohen's kappa with quadratic weights, in the form that needs no categories (Lin's concordance).
    by_chance = one.var() + other.var() + (one.mean() - other.mean()) ** 2
    kappa = 1 - np.mean((one - other) ** 2) / by_chance
    figures = (np.corrcoef(one, other)[0, 1], ranked, stats.kendalltau(one, other)[0], kappa)
    pearson, ranked, kendall, kappa = (round(float(figure), 10) for figure in figures)
    return Agreement(len(one), pearson, ranked, kendall, kappa, identical)


def spearman(one: Column, other: Column) -> float | None:
    if len(one) < _FEWEST_PAIRS or not np.ptp(one) or not np.ptp(other):
        return None
    return round(float(np.corrcoef(stats.rankdata(one), stats.rankdata(other))[0, 1]), 10)


def resampled_interval(
    groups: Sequence[str], figure: Callable[[Indices], float | None]
) -> tuple[float, float] | None:
    """The middle 95% of a figure over seeded draws of whole groups. `figure` gets the drawn rows' indices."""
    members = defaultdict(list)
    for index, group in enumerate(groups):
        members[group].append(index)
    if len(members) < _FEWEST_GROUPS:
        return None
    rng, rows = np.random.default_rng(0), np.arange(len(groups))
    group_of = np.empty(len(groups), np.intp)
    for number, group in enumerate(sorted(members)):
        group_of[members[group]] = number
    values = []
    for _ in range(_RESAMPLES):
        times = np.bincount(rng.integers(len(members), size=len(members)), minlength=len(members))
        if (value := figure(np.repeat(rows, times[group_of]))) is not None:
            values.append(value)
    if len(values) < _RESAMPLES / 2:
        return None
    low, high = np.quantile(values, (0.025, 0.975))
    return round(float(low), 10), round(float(high), 10)
