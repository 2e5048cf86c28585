"""The figures of a run as a program wants them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, get_args

from dialeval._reports.caveats import caveats
from dialeval._reports.figures import Score
from dialeval._reports.report import Report
from dialeval._scorers.result import Status

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Summary:
    overall: Score
    dimensions: Mapping[str, Score]
    weights: Mapping[str, float]
    weakest: str | None
    statuses: Mapping[str, int]
    warnings: tuple[str, ...]
    run_dir: Path
    report: Path
    calibration: Mapping[str, Any]
    reviews: Mapping[str, Any]
    own: Score | None = None
    """Of the cases without a dimension, if there are any."""
    categories: Mapping[str, Score] = field(default_factory=dict)
    critical_failures: Mapping[str, str] = field(default_factory=dict)
    """The id of each critical case that failed or could not be scored, and a sentence that says so."""
    pass_k: Mapping[int, Score] = field(default_factory=dict)
    """With repeats, the chance that a case passes k times in a row."""

    def to_dict(self) -> dict[str, Any]:
        overall = asdict(self.overall)
        return {
            "format": FORMAT,
            "overall": overall.pop("score"),
            **overall,
            "dimensions": {name: asdict(score) for name, score in self.dimensions.items()},
            "own": self.own and asdict(self.own),
            "categories": {name: asdict(score) for name, score in self.categories.items()},
            "critical_failures": dict(self.critical_failures),
            "pass_k": {str(k): asdict(score) for k, score in self.pass_k.items()},
            "weights": dict(self.weights),
            "weakest": self.weakest,
            "statuses": dict(self.statuses),
            "calibration": dict(self.calibration),
            "reviews": dict(self.reviews),
            "warnings": list(self.warnings),
            "run_dir": str(self.run_dir),
            "report": str(self.report),
        }


def summarise(report: Report, output: Path) -> Summary:
    statuses = Counter(result.status for _, result in report.rows)
    english = report.in_language("en")
    return Summary(
        overall=report.overall,
        dimensions=report.dimensions,
        weights=report.weights,
        weakest=report.weakest,
        statuses={status: statuses[status] for status in get_args(Status)},
        warnings=tuple(caveats(english)),
        run_dir=report.run.path,
        report=output,
        calibration=_calibration(report),
        reviews=_reviews(report),
        own=report.own if report.own_rows else None,
        categories=report.categories,
        critical_failures={row.case.case_id: english.critical_fault(row) for row in report.critical_failures},
        pass_k=report.pass_k,
    )


def _calibration(report: Report) -> dict[str, Any]:
    used = report.run.manifest.calibration
    return {
        "calibrated": report.is_calibrated,
        "file": used and used.file,
        "dimensions": report.judge_standings,
        "refitted": list(used.adjustments) if used else [],
        "raw_overall": report.uncalibrated.overall.score,
    }


def _reviews(report: Report) -> dict[str, Any]:
    return {
        "overall_before_review": report.before_review.overall.score,
        "applied": [
            {"case_id": result.case_id, "repeat": result.repeat, **result.review.model_dump()}
            for _, result in report.rows
            if result.review
        ],
        "stale": len(report.stale_reviews),
    }
