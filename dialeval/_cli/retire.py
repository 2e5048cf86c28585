"""`dialeval retire`"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codeeval._exits import reporting_errors
from dialeval._cli import options


def retire(
    runs: Annotated[
        list[str] | None, Argument(help="Runs, or folders of runs. Default: reports/runs.", metavar="RUNS...")
    ] = None,
    cases: Annotated[
        Path | None, Option(help="The set to keep up. Default: the latest run's cases.", metavar="FILE")
    ] = None,
    apply: Annotated[bool, Option("--apply", help="Do it: change --cases and the archive.")] = False,
    archive: Annotated[
        Path | None, Option(help="Default: NAME.retired.jsonl beside the cases.", metavar="FILE")
    ] = None,
    system: Annotated[
        list[str] | None, Option(help="Only this system; may be repeated.", metavar="NAME")
    ] = None,
    cycles: Annotated[int, Option(help="How many cycles running.", metavar="N")] = 3,
    threshold: Annotated[float, Option(help="Mastered above this score.", metavar="SCORE")] = 0.9,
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
        from dialeval.upkeep import retirement, terminal

        found = retirement.retire(
            runs or (),
            cases,
            apply=apply,
            archive=archive,
            systems=system or (),
            cycles=cycles,
            threshold=threshold,
            refill=refill,
        )
        print(json.dumps(found.to_json()) if as_json else terminal.render(found.blocks()))
