"""`dialeval import`, `dialeval retire` and `dialeval analyze`"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialeval._cli import endings, options
from evalbase.cli.exits import reporting_errors


def import_logs(
    logs: Annotated[list[Path], Argument(help="JSON Lines, JSON, CSV or xlsx; gzip too.", metavar="LOGS...")],
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", help="A new case file for the drafts. Default: standard output.", metavar="FILE"
        ),
    ] = None,
    turns: Annotated[str, Option(help="The user turns to draft.", metavar="all|first|last")] = "all",
    limit: Annotated[int | None, Option(help="At most N drafts, spread over the logs.", metavar="N")] = None,
    known: Annotated[
        list[Path] | None, Option(help="Leave out what this case file has already.", metavar="FILE")
    ] = None,
    mask: Annotated[Path | None, Option(help="More terms to mask, one a line.", metavar="FILE")] = None,
    user_role: Annotated[
        list[str] | None, Option(help="What the log calls the user.", metavar="NAME")
    ] = None,
    assistant_role: Annotated[list[str] | None, Option(help="What it calls the bot.", metavar="NAME")] = None,
    as_json: options.AsJson = False,
    quiet: options.Quiet = False,
) -> None:
    """Turn real logs into draft cases, with personal details masked and a suggested dimension.

    A log has a dialog in each record (messages, turns or conversations), or a message in each row with a
    session id. Masking can miss things, names above all: read the drafts before you share them.

    \b
    Example:
      dialeval import logs.jsonl --limit 200 --output cases/drafts.jsonl
    """
    with reporting_errors("Nothing was written."):
        from dialeval._cases.files import case_fields
        from dialeval._reports import terminal
        from dialeval._tools.upkeep import drafts

        found = drafts.import_logs(
            logs,
            output,
            turns=turns,
            limit=limit,
            known=known or (),
            mask=mask,
            user_roles=user_role or (),
            assistant_roles=assistant_role or (),
            progress=not quiet,
        )
        if as_json:
            print(
                json.dumps(
                    found.to_dict() | ({} if output else {"cases": list(map(case_fields, found.cases))})
                )
            )
            return
        if not output:
            endings.emit_cases(found.cases, None, ())
        print(terminal.render(found.blocks()), file=sys.stdout if output else sys.stderr)


def retire(
    runs: options.Runs = None,
    cases: Annotated[
        list[Path] | None, Option(help="The set to keep up. Default: the latest run's cases.", metavar="FILE")
    ] = None,
    apply: Annotated[bool, Option("--apply", help="Do it: change --cases and the archive.")] = False,
    archive: Annotated[
        Path | None, Option(help="Default: NAME.retired.jsonl beside the cases.", metavar="FILE")
    ] = None,
    system: options.Systems = None,
    cycles: Annotated[int, Option(help="How many cycles running.", metavar="N")] = 3,
    threshold: Annotated[str, Option(help="Mastered above this score.", metavar="SCORE")] = "0.9",
    refill: Annotated[bool, Option(help="Generate a new case for each that retires.")] = True,
    as_json: options.AsJson = False,
) -> None:
    """Propose to retire the cases that every system has mastered for three cycles running.

    A cycle is one run of one system; scoring the same replies again is no new cycle. Retired cases are
    archived, and those of generated dimensions are replaced. Nothing changes without --apply.

    \b
    Example:
      dialeval retire reports/runs --cases cases/full_set.jsonl
    """
    with reporting_errors("No case is lost. Run the same command again."):
        from dialeval._reports import terminal
        from dialeval._tools.upkeep import retirement
        from evalbase.comparison.gate import parse_share

        found = retirement.retire(
            runs or (),
            options.only_one("--cases", cases or ()),
            apply=apply,
            archive=archive,
            systems=system or (),
            cycles=cycles,
            threshold=parse_share("--threshold", threshold),
            refill=refill,
        )
        print(json.dumps(found.to_dict()) if as_json else terminal.render(found.blocks()))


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
