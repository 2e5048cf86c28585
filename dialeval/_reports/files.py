"""Writes a run's report files."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from dialeval._reports import junit, markdown, page, spreadsheet
from dialeval._reports.report import Report
from dialeval._reports.sections import SECTIONS
from dialeval._reports.summary import Summary, summarise
from dialeval._runs.lookup import MARKDOWN_SUFFIXES
from evalbase.errors import InputError
from evalbase.files.atomic import replacing

_VERSION_ROW = re.compile(r"^\| (?:Version|版本) \| dialeval ".encode(), re.MULTILINE)
_GENERATOR = re.compile(b'<meta name="generator" content="dialeval ')


def check_output(output: Path) -> None:
    """Find out before a long run, and not after it, that the report has nowhere to go."""
    if output.suffix.lower() not in MARKDOWN_SUFFIXES or output.is_dir():
        raise InputError(
            "--output must name a Markdown file, such as reports/run.md; the HTML page and the CSV go beside it",
            output,
        )
    if foreign := foreign_files(output):
        raise InputError(
            "holds something other than a report, and would be replaced: a report is three files, named "
            f"{output.stem} with {output.suffix}, .html and .csv. Give --output another name",
            foreign[0],
        )
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=output.parent):
            pass
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", output) from None


def write_report(report: Report, output: Path, junit_path: Path | None = None) -> Summary:
    sections = {section: list(section(report)) for section in SECTIONS}
    for path, content in (
        (output, markdown.render(chain.from_iterable(sections.values())).encode()),
        (output.with_suffix(".html"), page.render(report, sections)),
        (output.with_suffix(".csv"), spreadsheet.render(report.rows)),
    ):
        with replacing(path) as stream:
            stream.write(content)
    if junit_path:
        junit.write(junit_path, {report.run.manifest.system: junit.tests_of(report)})
    return summarise(report, output)


def foreign_files(output: Path) -> list[Path]:
    """The files that a report would replace, and that hold something other than an earlier report."""
    tests: dict[Path, Callable[[bytes], object]] = {
        output: _VERSION_ROW.search,
        output.with_suffix(".html"): _GENERATOR.search,
        output.with_suffix(".csv"): spreadsheet.is_ours,
    }
    return [
        path
        for path, is_ours in tests.items()
        if path.is_dir() or (path.is_file() and (content := path.read_bytes()) and not is_ours(content))
    ]
