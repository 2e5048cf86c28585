"""`dialeval report`"""

from __future__ import annotations

import dialeval
from dialeval._cli import endings, options
from evalbase.cli.exits import reporting_errors


def report(
    run_dir: options.Run,
    output: options.Output = None,
    weights: options.Weights = None,
    language: options.Language = None,
    fail_under: options.FailUnder = None,
    min_coverage: options.MinCoverage = None,
    as_json: options.AsJson = False,
) -> None:
    """Write a run's report again, in another language or with other weights.

    \b
    Example:
      dialeval report latest --language en --output reports/english.md
    """
    with reporting_errors():
        gate = endings.parse_gate(fail_under, min_coverage)
        endings.finish(
            dialeval.report(run_dir, output=output, weights=weights, language=language), gate, as_json
        )
