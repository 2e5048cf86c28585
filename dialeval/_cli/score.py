"""`dialeval score`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import dialeval
from dialeval._cli import endings, options
from evalbase.cli.exits import reporting_errors


def score(
    replies: Annotated[
        Path,
        Argument(
            help="A run (its folder, its name, its report or `latest`), or a file with case_id and reply: "
            "JSON Lines, CSV or xlsx."
        ),
    ],
    config: options.ConfigFile = None,
    cases: Annotated[
        list[Path] | None,
        Option(help="May be repeated. Default: the run's own, or the bundled ones.", metavar="FILE"),
    ] = None,
    output: options.Output = None,
    dimension: options.Dimensions = None,
    level: options.Levels = None,
    domain: options.Domains = None,
    limit: options.Limit = None,
    weights: options.Weights = None,
    language: options.Language = None,
    fail_under: options.FailUnder = None,
    min_coverage: options.MinCoverage = None,
    as_json: options.AsJson = False,
    quiet: options.Quiet = False,
) -> None:
    """Score stored replies with the config's judge and weights. No system is called.

    \b
    Examples:
      dialeval score latest --output reports/again.md
      dialeval score replies.jsonl --cases cases/smoke.jsonl --output reports/scored.md
    """
    with reporting_errors(endings.RESUME_HINT):
        gate = endings.parse_gate(fail_under, min_coverage)
        summary = dialeval.score(
            replies,
            config or options.config_here(),
            cases or None,
            output=output,
            selection=dialeval.Selection(
                dimensions=dimension or (), levels=level or (), domains=domain or (), limit=limit
            ),
            overrides=options.given(weights=weights, language=language),
            progress=not quiet,
        )
        endings.finish(summary, gate, as_json)
