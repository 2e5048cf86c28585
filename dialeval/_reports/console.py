"""The few lines that a command prints."""

from __future__ import annotations

from collections.abc import Iterator

from dialeval._reports.figures import Score
from dialeval._reports.report import percent, span
from dialeval._reports.summary import Summary
from dialeval._runs.finding import shown


def summary_lines(summary: Summary) -> Iterator[str]:
    yield f"{'':18}{'score':>7}{'95% interval':>15}{'scored':>8}{'unscored':>10}"
    for name, found in summary.dimensions.items():
        if found.scored or found.unscored:
            yield _line(name, found) + "  weakest" * (name == summary.weakest)
    counted = sum(bool(found.scored and summary.weights[name]) for name, found in summary.dimensions.items())
    yield _line("overall", summary.overall) + f"  on {counted} of {len(summary.dimensions)} dimensions"
    yield from (f"warning: {warning}" for warning in summary.warnings)
    yield f"report: {shown(summary.report)}"
    yield f"page:   {shown(summary.report.with_suffix('.html'))}"
    yield f"run:    {shown(summary.run_dir)}"


def _line(name: str, found: Score) -> str:
    return f"{name:18}{percent(found.score):>7}{span(found.interval):>15}{found.scored:8}{found.unscored:10}"
