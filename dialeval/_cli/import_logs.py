"""`dialeval import`"""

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
