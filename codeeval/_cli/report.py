"""`codeeval report`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codeeval._report import page
from evalbase.cli.exits import reporting_errors


def report(
    results: Annotated[
        Path, Argument(help="A results file, or the samples that it was scored from.", metavar="RESULTS")
    ],
    problems: Annotated[
        str | None,
        Option(
            "--problems",
            "--problem_file",
            "--problem-file",
            metavar="NAME|PATH",
            help="Where to take the prompts from. [default: the set that the results name]",
        ),
    ] = None,
    output: Annotated[
        str | None,
        Option(
            "--output", "-o", metavar="X.html", help="The page, or a folder. [default: beside the results]"
        ),
    ] = None,
    language: Annotated[
        str, Option("--language", "--lang", metavar="en|zh", help="English or Chinese.")
    ] = "en",
) -> None:
    """Write results as one HTML page: pass@k, tasks, and every sample.

    \b
    Example:
      codeeval report samples.jsonl --output report.html
    """
    with reporting_errors():
        print(page.report(results, problems=problems, output=output, language=language))
