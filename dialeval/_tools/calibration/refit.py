"""Refits the weights and the mapping, and tries the fit on groups that it has not seen."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

import numpy as np
from scipy import optimize, stats

from dialeval._scorers.judge.adjustment import Adjustment, weighted
from dialeval._stored import digest
from dialeval._tools.calibration.agreement import Column, spearman
from dialeval._tools.calibration.ratings import RatedDimension, Rating

FEWEST_GROUPS = 8

_FOLDS = 10
_KNOTS = np.linspace(0, 1, 5)
# The mapping always rises, so that it makes no ties and leaves every rank as it is.
_LEAST_RISE = 0.01
# Regularisation towards the rubric's weights and the identity mapping, each worth about one row.
_WEIGHT_PULL = 0.3
_MAPPING_PULL = 1.0

Outcome = Literal["kept", "no_gain", "no_better_than_constant", "too_few_groups"]


@dataclass(frozen=True)
class HeldOut:
    """Each row is predicted by a fit on other groups. Errors are in points of the people's scale."""

    rmse_before: float
    rmse_after: float
    mae_before: float
    mae_after: float
    squared_error_gain_interval: tuple[float, float]
    spearman: float | None


@dataclass(frozen=True)
class Refit:
    outcome: Outcome
    held_out: HeldOut | None = None
    adjustment: Adjustment | None = None  # Only if it is kept. It is fitted on all rows.


def refit(rated: RatedDimension) -> Refit:
    ratings = rated.ratings
    groups = sorted({rating.group for rating in ratings}, key=digest)
    if len(groups) < FEWEST_GROUPS:
        return Refit("too_few_groups")
    fold_of = {group: index % _FOLDS for index, group in enumerate(groups)}
    folds = np.array([fold_of[rating.group] for rating in ratings])
    human, judge = np.array([(rating.human, rating.judge) for rating in ratings]).T
    reweighted, fitted, constant = (np.zeros(len(ratings)) for _ in range(3))
    for fold in set(fold_of.values()):
        fit = fit_adjustment(
            [ratings[index] for index in np.flatnonzero(folds != fold).tolist()], rated.weights
        )
        unseen = np.flatnonzero(folds == fold).tolist()
        reweighted[unseen] = [weighted(ratings[index].verdicts, fit.weights) for index in unseen]
        fitted[unseen] = [fit.mapped(score) for score in reweighted[unseen]]
        constant[unseen] = human[folds != fold].mean()
    points = rated.human_scale.high - rated.human_scale.low
    before, after, blind = (np.abs(guess - human) * points for guess in (judge, fitted, constant))
    gain = _mean_interval(before**2 - after**2, ratings)
    held_out = HeldOut(
        rmse_before=float(np.sqrt(np.mean(before**2))),
        rmse_after=float(np.sqrt(np.mean(after**2))),
        mae_before=float(before.mean()),
        mae_after=float(after.mean()),
        squared_error_gain_interval=gain,
        # Before the mapping: the folds' mappings differ a little, which would break ties at random.
        spearman=spearman(reweighted, human),
    )
    if gain[0] <= 1e-9:
        return Refit("no_gain", held_out)
    # Giving every reply the mean lowers the error of a judge that knows nothing, and would hide that.
    if _mean_interval(blind**2 - after**2, ratings)[0] <= 1e-9:
        return Refit("no_better_than_constant", held_out)
    return Refit("kept", held_out, fit_adjustment(ratings, rated.weights))


def fit_adjustment(ratings: Sequence[Rating], prior: Mapping[str, float]) -> Adjustment:
    weights = _fit_weights(ratings, prior)
    scores = np.array([weighted(rating.verdicts, weights) for rating in ratings])
    return Adjustment(weights=weights, mapping=_fit_mapping(scores, np.array([r.human for r in ratings])))


def _fit_weights(ratings: Sequence[Rating], prior: Mapping[str, float]) -> dict[str, float]:
    """Least squares with no weight below 0. The mapping corrects the level and the spread."""
    rows = []
    for rating in ratings:
        marks = [
            verdict.sub_scores for verdict in rating.verdicts if prior.keys() <= verdict.sub_scores.keys()
        ]
        if marks:
            rows.append([rating.human, *((fmean(own[name] for own in marks) - 1) / 4 for name in prior)])
    if len(prior) < 2 or 2 * len(rows) < len(ratings):
        return {}
    centred = np.array(rows) - np.mean(rows, axis=0)
    start = np.array(list(prior.values())) / sum(prior.values())
    weights, _ = optimize.nnls(
        np.vstack([centred[:, 1:], _WEIGHT_PULL * np.eye(len(prior))]),
        np.concatenate([centred[:, 0], _WEIGHT_PULL * start]),
    )
    if not weights.any():
        return {}
    return {name: round(float(share), 4) for name, share in zip(prior, weights / weights.sum(), strict=True)}


def _fit_mapping(scores: Column, human: Column) -> tuple[float, ...]:
    """Least squares over the value at 0 and the rise to each further knot."""
    size = len(_KNOTS)
    nearness = np.column_stack([np.interp(scores, _KNOTS, knot) for knot in np.eye(size)])
    rises = optimize.lsq_linear(
        np.vstack([nearness, _MAPPING_PULL * np.eye(size)]) @ np.tri(size),
        np.concatenate([human, _MAPPING_PULL * _KNOTS]),
        bounds=([0, *[_LEAST_RISE] * (size - 1)], np.inf),
        method="bvls",
    ).x
    ceiling = 1 - _LEAST_RISE * np.arange(size)[::-1]
    return tuple(abs(round(float(value), 4)) for value in np.minimum(np.cumsum(rises), ceiling))


def _mean_interval(values: Column, ratings: Sequence[Rating]) -> tuple[float, float]:
    """Student's 95% interval of a mean, with a group as one observation."""
    mean = float(values.mean())
    residuals: dict[str, float] = defaultdict(float)
    for value, rating in zip(values, ratings, strict=True):
        residuals[rating.group] += value - mean
    count = len(residuals)
    error = np.sqrt(count / (count - 1) * sum(own**2 for own in residuals.values())) / len(values)
    half = float(stats.t.ppf(0.975, count - 1) * error)
    return mean - half, mean + half
