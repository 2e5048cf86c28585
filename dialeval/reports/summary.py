"""The figures of a run as a program wants them, and the gate on them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from dialeval.cases.dimensions import parse_dimension
from dialeval.reports.figures import Score
from dialeval.reports.report import Report
from problems.errors import InputError

FORMAT = 1
MIN_COVERAGE = 0.9


@dataclass(frozen=True)
class Summary:
    overall: Score
    dimensions: Mapping[str, Score]
    weights: Mapping[str, float]
    weakest: str | None
    statuses: Mapping[str, int]
    warnings: tuple[str, ...]
    run_dir: Path
    report: Path
    calibration: Mapping[str, Any] = field(default_factory=dict)
    reviews: Mapping[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        overall = asdict(self.overall)
        return {
            "format": FORMAT,
            "overall": overall.pop("score"),
            **overall,
            "dimensions": {name: asdict(score) for name, score in self.dimensions.items()},
            "weights": dict(self.weights),
            "weakest": self.weakest,
            "statuses": dict(self.statuses),
            "calibration": dict(self.calibration),
            "reviews": dict(self.reviews),
            "warnings": list(self.warnings),
            "run_dir": str(self.run_dir),
            "report": str(self.report),
        }


def human_input(report: Report) -> dict[str, Any]:
    """A summary's `calibration` and `reviews`: what people have had to do with its scores."""
    used = report.run.manifest.calibration
    reviews = [
        {"case_id": result.case_id, "repeat": result.repeat, **result.review.model_dump()}
        for _, result in report.rows
        if result.review
    ]
    return {
        "calibration": {
            "calibrated": report.is_calibrated,
            "file": used and used.file,
            "dimensions": report.judge_standings,
            "refitted": list(used.adjustments) if used else [],
            "raw_overall": report.uncalibrated.overall.score,
        },
        "reviews": {
            "overall_before_review": report.before_review.overall.score,
            "applied": reviews,
            "stale": len(report.stale_reviews),
        },
    }


@dataclass(frozen=True)
class Gate:
    """Lowest scores, under `overall` or a dimension's name, and how much must be scored for one to count."""

    floors: Mapping[str, float]
    min_coverage: float | None

    @classmethod
    def parse(cls, fail_under: Iterable[str], min_coverage: float | None) -> Gate:
        floors = {}
        for typed in fail_under:
            name, _, number = typed.rpartition("=")
            try:
                floors[parse_dimension(name) if name not in ("", "overall") else "overall"] = parse_share(
                    number
                )
            except ValueError as error:
                raise InputError(f"--fail-under {error}") from None
        if min_coverage is not None and not 0 <= min_coverage <= 1:
            raise InputError(f"--min-coverage must be from 0 to 1, not {min_coverage:g}")
        return cls(floors, min_coverage)

    def failures(self, summary: Summary) -> Iterator[str]:
        needed = MIN_COVERAGE if self.min_coverage is None else self.min_coverage
        floors = self.floors or ({} if self.min_coverage is None else {"overall": 0})
        for name, floor in floors.items():
            found = summary.overall if name == "overall" else summary.dimensions[name]
            if found.score is None:
                yield f"{name} has no score"
                continue
            if found.coverage < needed:
                yield f"{name} has {found.coverage:.1%} of its cases scored; --min-coverage is {needed:.0%}"
            if found.score < floor:
                yield f"{name} scores {found.score:.4f}, under {floor:g}"


def parse_share(typed: str) -> float:
    fault = ValueError(f"must be a score from 0 to 1 or a percentage such as 80%, not {typed!r}")
    try:
        value = float(typed.removesuffix("%")) / (100 if typed.endswith("%") else 1)
    except ValueError:
        raise fault from None
    if not 0 <= value <= 1:
        raise fault
    return value
