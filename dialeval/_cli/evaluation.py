"""`dialeval run`, `dialeval score` and `dialeval report`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import dialeval
from dialeval._cli import endings, options
from evalbase.cli.exits import reporting_errors


def run(
    config: options.ConfigFile = None,
    cases: options.CaseFiles = None,
    output: options.Output = None,
    resume: Annotated[
        str | None, Option(help="Finish a run: its folder, its name, its report or `latest`.", metavar="RUN")
    ] = None,
    dimension: options.Dimensions = None,
    level: options.Levels = None,
    domain: options.Domains = None,
    category: options.Categories = None,
    limit: options.Limit = None,
    repeats: Annotated[int | None, Option(help="Ask each case N times.", metavar="N")] = None,
    concurrency: Annotated[int | None, Option(help="Requests at a time.", metavar="N")] = None,
    timeout: Annotated[float | None, Option(help="For each reply.", metavar="SECONDS")] = None,
    weights: options.Weights = None,
    language: options.Language = None,
    fail_under: options.FailUnder = None,
    min_coverage: options.MinCoverage = None,
    junit: options.JUnit = None,
    as_json: options.AsJson = False,
    quiet: options.Quiet = False,
) -> None:
    """Test a system and write its report. Without a config, the built-in demo is tested.

    \b
    Example:
      dialeval run --config config.yaml --cases cases/smoke.jsonl --output reports/smoke.md
    """
    with reporting_errors(endings.RESUME_HINT):
        gate = endings.parse_gate(fail_under, min_coverage)
        summary = dialeval.run(
            config if resume else config or options.config_here(),
            cases or None,
            output=output,
            resume=resume,
            selection=dialeval.Selection(
                dimensions=dimension or (),
                levels=level or (),
                domains=domain or (),
                categories=category or (),
                limit=limit,
            ),
            overrides=options.given(
                repeats=repeats, concurrency=concurrency, timeout=timeout, weights=weights, language=language
            ),
            progress=not quiet,
            junit=junit,
        )
        endings.finish(summary, gate, as_json)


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
    category: options.Categories = None,
    limit: options.Limit = None,
    weights: options.Weights = None,
    language: options.Language = None,
    fail_under: options.FailUnder = None,
    min_coverage: options.MinCoverage = None,
    junit: options.JUnit = None,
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
                dimensions=dimension or (),
                levels=level or (),
                domains=domain or (),
                categories=category or (),
                limit=limit,
            ),
            overrides=options.given(weights=weights, language=language),
            progress=not quiet,
            junit=junit,
        )
        endings.finish(summary, gate, as_json)


def report(
    run_dir: options.Run,
    output: options.Output = None,
    weights: options.Weights = None,
    language: options.Language = None,
    fail_under: options.FailUnder = None,
    min_coverage: options.MinCoverage = None,
    junit: options.JUnit = None,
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
            dialeval.report(run_dir, output=output, weights=weights, language=language, junit=junit),
            gate,
            as_json,
        )
