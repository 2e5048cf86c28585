"""`codeeval compare`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codeeval import _comparison
from evalbase.cli.exits import reporting_errors
from evalbase.comparison.console import AsJson, FailOnRegression, MinCoverage, finish
from evalbase.comparison.gate import RegressionGate


def compare(
    baseline: Annotated[
        Path,
        Argument(
            help="A results file (ours, human-eval's or BigCodeBench's), or samples that have been scored."
        ),
    ],
    candidates: Annotated[list[Path], Argument(help="One or more to hold against the baseline.")],
    k: Annotated[
        str | None,
        Option("--k", "-k", metavar="K,...", help="By default 1, 10 and 100, as far as the samples allow."),
    ] = None,
    fail_on_regression: FailOnRegression = False,
    max_drop: Annotated[
        list[str] | None,
        Option(
            metavar="[pass@K=]AMOUNT",
            help="Exit with 1 if the first score, or the one named, falls by more, such as 0.02 or 2%.",
        ),
    ] = None,
    min_coverage: MinCoverage = None,
    as_json: AsJson = False,
) -> None:
    """Tell whether a candidate is better or worse than a baseline, task by task.

    \b
    Example:
      codeeval evaluate old.jsonl new.jsonl
      codeeval compare old.jsonl new.jsonl --fail-on-regression
    """
    with reporting_errors():
        gate = RegressionGate.parse(
            fail_on_regression, max_drop or (), min_coverage, _comparison.parse_measure
        )
        finish(
            _comparison.compare(baseline, *candidates, k=k),
            gate,
            _comparison.LEFT_OUT,
            as_json,
            _comparison.FIXED_RULE,
        )
