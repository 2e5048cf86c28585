"""`dialeval compare`"""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialeval._cli import options
from evalbase.cli.exits import reporting_errors
from evalbase.comparison.console import AsJson, FailOnRegression, MinCoverage, finish
from evalbase.comparison.gate import RegressionGate


def compare(
    baseline: Annotated[str, Argument(help=options.RUN_HELP)],
    candidates: Annotated[list[str], Argument(help="One or more runs to hold against the baseline.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also write the comparison as Markdown.", metavar="FILE")
    ] = None,
    weights: options.Weights = None,
    language: options.Language = None,
    fail_on_regression: FailOnRegression = False,
    fail_on_broken: Annotated[
        bool, Option("--fail-on-broken", help="Exit with 1 if any case that passed no longer does.")
    ] = False,
    max_drop: Annotated[
        list[str] | None,
        Option(
            metavar="[DIMENSION=]AMOUNT",
            help="Exit with 1 if the overall score, or the one named, falls by more, such as 0.02 or 2%.",
        ),
    ] = None,
    min_coverage: MinCoverage = None,
    junit: options.JUnit = None,
    as_json: AsJson = False,
) -> None:
    """Tell whether a run is better or worse than a baseline, case by case.

    \b
    Example:
      dialeval run --cases cases/full_set.jsonl --limit 60 --output reports/before.md
      dialeval run --cases cases/full_set.jsonl --limit 60 --output reports/after.md
      dialeval compare reports/before.md reports/after.md --fail-on-regression
    """
    from dialeval._reports.gate import parse_measure
    from dialeval._scorers.result import PASS_MARK
    from dialeval._tools.comparison import comparing, pairing

    with reporting_errors():
        gate = RegressionGate.parse(fail_on_regression, max_drop or (), min_coverage, parse_measure)
        gate = replace(gate, on_broken=fail_on_broken)
        found = comparing.compare(
            baseline, *candidates, output=output, weights=weights, language=language, junit=junit
        )
        reasons = {reason: english for reason, (english, _) in pairing.LEFT_OUT.items()}
        finish(
            found,
            gate,
            reasons,
            as_json,
            f"A case is fixed or broken when its score crosses {PASS_MARK:.0%}.",
        )
