"""`dialeval analyze`"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from dialeval._cli import options
from evalbase.cli.exits import reporting_errors


def analyze(
    runs: options.Runs = None,
    system: options.Systems = None,
    each_run: Annotated[
        bool, Option("--each-run", help="Count each run as a system, as for versions of one bot.")
    ] = False,
    weights: options.Weights = None,
    size: Annotated[
        int | None, Option(help="About N cases in the smaller set. Default: from a quarter up.", metavar="N")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A new case file for the smaller set.", metavar="FILE")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Find which dimensions and cases separate systems, and a smaller set that keeps their ranking.

    Separation and saturation need runs of 3 systems, correlations 5, and the smaller set 6.

    \b
    Example:
      dialeval analyze reports/runs --each-run
    """
    with reporting_errors():
        from dialeval._reports import terminal
        from dialeval._tools.upkeep import analysis, analysis_text

        found = analysis.analyze(
            runs or (), systems=system or (), each_run=each_run, weights=weights, size=size, output=output
        )
        print(
            json.dumps(found.to_dict()) if as_json else terminal.render(analysis_text.analysis_blocks(found))
        )
