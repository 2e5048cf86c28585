"""What the runs of several systems say about the case set itself."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

from dialeval._cases.files import check_new, write_cases
from dialeval._reports.report import Report
from dialeval._runs.lookup import File
from dialeval._scorers.result import PASS_MARK
from dialeval._tools.upkeep import smaller_set as choosing
from dialeval._tools.upkeep.history import History, latest_run, read_history, unused_name
from dialeval._tools.upkeep.retirement import MASTERED_ABOVE
from dialeval._tools.upkeep.score_table import Figures, ScoreTable, tabulate
from evalbase.errors import InputError

FORMAT = 1
LEAST_TO_SEPARATE = 3
# With four systems, even the same order on two dimensions comes about by chance once in 24 times.
LEAST_TO_CORRELATE = 5


@dataclass(frozen=True)
class DimensionPower:
    cases: int
    lowest: float
    mean: float
    highest: float
    separated: float  # The share of the pairs of systems whose difference exceeds noise.
    saturated: float  # The share of its cases that every system has mastered.
    failed_by_all: float


@dataclass(frozen=True)
class CasePower:
    case_id: str
    dimension: str
    level: int
    mean: float
    spread: float  # The standard deviation over systems.
    discrimination: float | None  # Pearson's r with the overall score on the other cases.
    saturated: bool
    failed_by_all: bool


@dataclass(frozen=True)
class Correlation:
    dimensions: tuple[str, str]
    spearman: float | None  # None if all systems score the same on one of the two.
    interval: tuple[float, float] | None
    pearson: float | None


@dataclass(frozen=True)
class Analysis:
    """A part that the runs cannot support is None, and `withheld` says why."""

    table: ScoreTable
    dimensions: dict[str, DimensionPower] | None
    cases: list[CasePower] | None
    correlations: list[Correlation] | None
    smaller_set: choosing.SmallerSet | None
    withheld: dict[str, str]
    warnings: list[str]
    output: Path | None

    def system_scores(self) -> dict[str, dict[str, float]]:
        """Best first."""
        table = self.table
        parts = {"overall": table.overall} | {
            name: table.of_dimension(name).overall for name in table.columns
        }
        return {
            table.systems[row]: {name: float(scores[row]) for name, scores in parts.items()}
            for row in np.argsort(-table.overall, kind="stable").tolist()
        }

    def to_dict(self) -> dict[str, Any]:
        small = self.smaller_set
        return {
            "format": FORMAT,
            "systems": self.system_scores(),
            "weights": dict(self.table.weights),
            "shared_cases": len(self.table.cases),
            "dimensions": self.dimensions and {name: asdict(own) for name, own in self.dimensions.items()},
            "correlations": self.correlations and [asdict(own) for own in self.correlations],
            "cases": self.cases and [asdict(own) for own in self.cases],
            "smaller_set": small
            and {
                "case_ids": [case.case_id for case in small.table.cases],
                "fitted": asdict(small.fitted),
                "held_out": asdict(small.held_out)
                | {"random_kept": small.random_kept, "mean_error": small.mean_error},
                "output": self.output and str(self.output),
            },
            "withheld": self.withheld,
            "warnings": self.warnings,
        }


def analyze(
    runs: Sequence[File] = (),
    *,
    systems: Sequence[str] = (),
    each_run: bool = False,
    weights: str | Mapping[str, float] | None = None,
    size: int | None = None,
    output: File | None = None,
) -> Analysis:
    """`output` is a new file for the smaller set, of about `size` cases."""
    path = None if output is None else check_new(output)
    history = read_history(runs, systems)
    weights = Report.of(latest_run(history), weights).weights
    table, warnings = tabulate(_each_run(history) if each_run else history, weights)
    if not any(table.weights[name] for name in table.columns):
        raise InputError("no case with a weight has a score from every system; name runs of one case file")
    if size is not None and not 1 <= size < len(table.cases):
        raise InputError(
            f"--size must be at least 1 and below the {len(table.cases)} shared cases, not {size}"
        )
    withheld = dict(_withheld(table))
    if path and "smaller_set" in withheld:
        raise InputError(f"was not written. {withheld['smaller_set']}", path)
    small = None if "smaller_set" in withheld else choosing.smaller_set(table.distinct, size)
    if path and small:
        write_cases(check_new(path), small.table.cases)
    cases = None if "cases" in withheld else list(_case_powers(table.distinct))
    dimensions = None
    if cases:
        dimensions = {name: _dimension_power(table.of_dimension(name), cases) for name in table.columns}
    return Analysis(
        table,
        dimensions,
        cases,
        None if "correlations" in withheld else list(_correlations(table.distinct)),
        small,
        withheld,
        warnings,
        path,
    )


def _each_run(history: History) -> History:
    split: History = {}
    for name, cycles in history.items():
        for cycle in cycles:
            split[unused_name(f"{name} {cycle.name}" if cycles[1:] else name, split)] = [cycle]
    return split


def _withheld(table: ScoreTable) -> Iterator[tuple[str, str]]:
    count = len(table.distinct.systems)
    have = f"the runs have {len(table.systems)}"
    if count < len(table.systems):
        have += f", which score in only {count} different ways"
    for part, what, least, known in (
        ("dimensions", "Separation and saturation need", LEAST_TO_SEPARATE, len(table.systems)),
        ("cases", "Separation and saturation need", LEAST_TO_SEPARATE, len(table.systems)),
        ("correlations", "Correlations, between dimensions and of cases, need", LEAST_TO_CORRELATE, count),
        ("smaller_set", "Choosing and testing a smaller set needs", choosing.LEAST_SYSTEMS, count),
    ):
        if known < least:
            yield part, f"Too few systems. {what} at least {least}; {have}."
    if count >= LEAST_TO_CORRELATE and len(table.columns) < 2:
        yield "correlations", "Correlations need two dimensions."
    if count >= choosing.LEAST_SYSTEMS and not table.ordered_pairs:
        yield "smaller_set", "There is no ranking to keep: all systems have the same overall score."


def _case_powers(table: ScoreTable) -> Iterator[CasePower]:
    enough = len(table.systems) >= LEAST_TO_CORRELATE
    for column, case in enumerate(table.cases):
        own = table.scores[:, column]
        rest = table.overall - own * table.shares[column]
        yield CasePower(
            case.case_id,
            case.dimension,
            case.level,
            float(own.mean()),
            round(float(own.std()), 10),
            _pearson(own, rest) if enough else None,
            bool(own.min() > MASTERED_ABOVE),
            bool(own.max() < PASS_MARK),
        )


def _dimension_power(part: ScoreTable, powers: Sequence[CasePower]) -> DimensionPower:
    own = [power for power in powers if power.dimension in part.columns]
    return DimensionPower(
        len(own),
        float(part.overall.min()),
        float(part.overall.mean()),
        float(part.overall.max()),
        len(part.clear_pairs) / math.comb(len(part.systems), 2),
        sum(power.saturated for power in own) / len(own),
        sum(power.failed_by_all for power in own) / len(own),
    )


def _correlations(table: ScoreTable) -> Iterator[Correlation]:
    scores = {name: table.of_dimension(name).overall for name in table.columns}
    for one, other in combinations(scores, 2):
        pearson = _pearson(scores[one], scores[other])
        if pearson is None:
            yield Correlation((one, other), None, None, None)
            continue
        spearman = float(stats.spearmanr(scores[one], scores[other]).statistic)
        yield Correlation((one, other), spearman, _interval(spearman, len(table.systems)), pearson)


def _pearson(one: Figures, other: Figures) -> float | None:
    if min(np.ptp(one), np.ptp(other)) < 1e-8:
        return None
    return float(stats.pearsonr(one, other).statistic)


def _interval(spearman: float, count: int) -> tuple[float, float]:
    """95%, by Fisher's transformation with Bonett and Wright's variance."""
    # A perfect correlation would give no interval, so it is treated as if two neighbours were swapped.
    most = 1 - 12 / (count**3 - count)
    centre = math.atanh(max(-most, min(most, spearman)))
    half = float(stats.norm.ppf(0.975)) * math.sqrt((1 + spearman**2 / 2) / (count - 3))
    return min(spearman, math.tanh(centre - half)), max(spearman, math.tanh(centre + half))
