"""The figures of a run as a program wants them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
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

    def to_dict(self) -> dict[str, Any]:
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


def summarise(report: Report, output: Path) -> Summary:
    statuses = Counter(result.status for _, result in report.rows)
    return Summary(
        overall=report.overall,
        dimensions=report.dimensions,
        weights=report.weights,
        weakest=report.weakest,
        statuses={status: statuses[status] for status in get_args(Status)},
        warnings=tuple(caveats(report.in_language("en"))),
        run_dir=report.run.path,
        report=output,
        calibration=_calibration(report),
        reviews=_reviews(report),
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
