"""Writes a run's report files."""

from __future__ import annotations

import tempfile
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import get_args

from dialeval.reports import markdown, page, spreadsheet
from dialeval.reports.caveats import caveats
from dialeval.reports.report import Report
from dialeval.reports.sections import SECTIONS
from dialeval.reports.summary import Summary
from dialeval.scorers.result import Status
from problems.atomic import replacing
from problems.errors import InputError


def check_output(output: Path) -> None:
    """Find out before a long run, and not after it, that the report has nowhere to go."""
    if output.suffix.lower() not in (".md", ".markdown") or output.is_dir():
        raise InputError(
            "--output must name a Markdown file, such as reports/run.md; the HTML page and the CSV go beside it",
            output,
        )
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=output.parent):
            pass
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", output) from None


def write_report(report: Report, output: Path) -> Summary:
    sections = {section: list(section(report)) for section in SECTIONS}
    for path, content in (
        (output, markdown.render(chain.from_iterable(sections.values())).encode()),
        (output.with_suffix(".html"), page.render(report, sections)),
        (output.with_suffix(".csv"), spreadsheet.render(report.rows)),
    ):
        with replacing(path) as stream:
            stream.write(content)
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
    )
