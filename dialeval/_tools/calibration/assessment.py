"""What people's scores say of a judge, and of the rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from dialeval._runs.calibration import Reliability, Standing
from dialeval._scorers.result import PASS_MARK
from dialeval._tools.calibration.agreement import Agreement, agreement, resampled_interval, spearman
from dialeval._tools.calibration.ratings import RatedDimension, Rating, RuleRating, Scale
from dialeval._tools.calibration.refit import Refit, refit

FORMAT = 1
FEWEST_ROWS = 10


@dataclass(frozen=True)
class Between:
    """Two judges, or one judge and the people."""

    first: str
    second: str
    agreement: Agreement


@dataclass(frozen=True)
class DimensionAssessment:
    status: Reliability
    agreement: Agreement
    spearman_interval: tuple[float, float] | None
    bias: float | None  # The judge's mean minus the people's, in points of their scale.
    groups: int
    human_scale: Scale
    judge_scale: Scale
    system_spearman: float | None  # Between the means of each system.
    rater_spearman: float | None  # Between one rater and the mean of the others, averaged over raters.
    judges: Sequence[Between]
    between_judges: Sequence[Between]
    refit: Refit | None  # Tried only under the threshold.

    @property
    def standing(self) -> Standing:
        fit, figure = self.refit, self.agreement.spearman
        if fit and fit.adjustment and fit.held_out:
            figure = fit.held_out.spearman
        adjustment = fit.adjustment if fit else None
        return Standing(status=self.status, rows=self.agreement.rows, spearman=figure, adjustment=adjustment)

    def to_dict(self) -> dict[str, Any]:
        fields = asdict(self)
        for pair in (*fields["judges"], *fields["between_judges"]):
            pair.update(pair.pop("agreement"))
        if self.refit and self.refit.adjustment:
            fields["refit"]["adjustment"] = self.refit.adjustment.model_dump(mode="json")
        return {**fields.pop("agreement"), **fields}


@dataclass(frozen=True)
class RuleAudit:
    """Pass or fail, by a rule and by people."""

    rows: int
    agreement: float
    kappa: float | None
    disagreements: Sequence[RuleRating]


@dataclass(frozen=True)
class Assessment:
    threshold: float
    dimensions: Mapping[str, DimensionAssessment]
    pooled: Agreement
    rule_audit: RuleAudit | None
    read: Mapping[str, Any]  # What was taken for what: the run and the sheets, or the table's columns.
    warnings: Sequence[str]
    file: Path | None = None

    def to_dict(self) -> dict[str, Any]:
        audit = self.rule_audit
        return {
            "format": FORMAT,
            "threshold": self.threshold,
            **asdict(self.pooled),
            "dimensions": {name: found.to_dict() for name, found in self.dimensions.items()},
            "unreliable": [name for name, found in self.dimensions.items() if found.status == "unreliable"],
            "rule_audit": audit
            and {**asdict(audit), "disagreements": [row._asdict() for row in audit.disagreements]},
            "read": dict(self.read),
            "warnings": list(self.warnings),
            "file": self.file and str(self.file),
        }


def assess(
    dimensions: Mapping[str, RatedDimension],
    audited: Sequence[RuleRating],
    threshold: float,
    read: Mapping[str, Any],
    warnings: Sequence[str],
) -> Assessment:
    ratings = [rating for rated in dimensions.values() for rating in rated.ratings]
    return Assessment(
        threshold,
        {name: assess_dimension(rated, threshold) for name, rated in dimensions.items()},
        _with_people(ratings),
        _audit(audited) if audited else None,
        read,
        warnings,
    )


def assess_dimension(rated: RatedDimension, threshold: float) -> DimensionAssessment:
    ratings = rated.ratings
    found, fit, interval = _with_people(ratings), None, None
    judge, human = np.array([r.judge for r in ratings]), np.array([r.human for r in ratings])
    groups = [rating.group for rating in ratings]
    status: Reliability
    if found.rows < FEWEST_ROWS:
        status = "too_few_rows"
    elif found.spearman is None:
        # A judge that gives one score to replies that people tell apart has been shown to fail.
        status = "unreliable" if np.ptp(human) > 1 - PASS_MARK else "constant"
    else:
        interval = resampled_interval(groups, lambda drawn: spearman(judge[drawn], human[drawn]))
        fit = refit(rated) if found.spearman < threshold else None
        refitted = fit.held_out.spearman if fit and fit.adjustment and fit.held_out else None
        status = (
            "reliable" if (found.spearman if refitted is None else refitted) >= threshold else "unreliable"
        )
    points = rated.human_scale.high - rated.human_scale.low
    judges, between_judges = _by_judge(ratings)
    return DimensionAssessment(
        status=status,
        agreement=found,
        spearman_interval=interval,
        bias=round(float(np.mean(judge - human)) * points, 10) if ratings else None,
        groups=len(set(groups)),
        human_scale=rated.human_scale,
        judge_scale=rated.judge_scale,
        system_spearman=_by_system(ratings),
        rater_spearman=_between_raters(ratings),
        judges=judges,
        between_judges=between_judges,
        refit=fit,
    )


def _with_people(ratings: Sequence[Rating]) -> Agreement:
    return agreement([rating.judge for rating in ratings], [rating.human for rating in ratings])


def _by_judge(ratings: Sequence[Rating]) -> tuple[list[Between], list[Between]]:
    columns: dict[str, dict[int, float]] = defaultdict(dict)
    for index, rating in enumerate(ratings):
        for verdict in rating.verdicts:
            columns[verdict.judge][index] = verdict.score or 0
    if len(columns) < 2:
        return [], []
    people = {index: rating.human for index, rating in enumerate(ratings)}

    def on_shared_rows(one: Mapping[int, float], other: Mapping[int, float]) -> Agreement:
        shared = [index for index in one if index in other]
        return agreement([one[index] for index in shared], [other[index] for index in shared])

    return (
        [Between(name, "people", on_shared_rows(columns[name], people)) for name in sorted(columns)],
        [Between(a, b, on_shared_rows(columns[a], columns[b])) for a, b in combinations(sorted(columns), 2)],
    )


def _by_system(ratings: Sequence[Rating]) -> float | None:
    systems = defaultdict(list)
    for rating in ratings:
        if rating.system:
            systems[rating.system].append((rating.judge, rating.human))
    means = np.round([np.mean(pairs, axis=0) for pairs in systems.values()], 10)
    return spearman(*means.T) if systems else None


def _between_raters(ratings: Sequence[Rating]) -> float | None:
    pairs = defaultdict(list)
    for rating in ratings:
        for rater, score in rating.raters.items() if len(rating.raters) > 1 else ():
            pairs[rater].append((score, fmean(own for name, own in rating.raters.items() if name != rater)))
    figures = [spearman(*np.round(own, 10).T) for own in pairs.values()]
    defined = [figure for figure in figures if figure is not None]
    return fmean(defined) if defined else None


def _audit(audited: Sequence[RuleRating]) -> RuleAudit:
    passes = [(float(row.rule >= PASS_MARK), float(row.human >= PASS_MARK)) for row in audited]
    found = agreement([rule for rule, _ in passes], [human for _, human in passes])
    differing = [row for row, (rule, human) in zip(audited, passes, strict=True) if rule != human]
    return RuleAudit(found.rows, 1 - len(differing) / found.rows, found.kappa, differing)
