"""`dialeval retire`"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from dialeval._cli import options
from evalbase.cli.exits import reporting_errors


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
