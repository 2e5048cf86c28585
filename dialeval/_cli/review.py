"""`dialeval review`"""

from __future__ import annotations

import json
from typing import Annotated

from typer import Argument, Option

from dialeval._cli import options
from evalbase.cli.exits import reporting_errors
from evalbase.errors import InputError


def review(
    run: options.Run,
    case_id: Annotated[str | None, Argument(help="Default: list the reviews.", metavar="[CASE_ID]")] = None,
    case: Annotated[str | None, Option("--case", "--case-id", hidden=True)] = None,
    score: Annotated[
        str | None,
        Option(help="The new score: 0 (wrong) to 1 (right), 80%, or a mark such as 4/5.", metavar="SCORE"),
    ] = None,
    rubric_needs_fixing: Annotated[
        bool, Option("--rubric-needs-fixing", help="Mark the case. By itself this changes no score.")
    ] = False,
    undo: Annotated[bool, Option("--undo", help="Take back the case's override and mark.")] = False,
    note: Annotated[str, Option("--note", "--reason", help="Why.", metavar="TEXT")] = "",
    reviewer: Annotated[str | None, Option(help="Default: your user name.", metavar="NAME")] = None,
    repeat: Annotated[int | None, Option(help="Which repeat of the case, from 0.", metavar="N")] = None,
    listing: Annotated[bool, Option("--list", hidden=True)] = False,
    as_json: options.AsJson = False,
) -> None:
    """Override a score, or mark "rubric needs fixing". The original stays, and reports show both.

    \b
    Example:
      dialeval run --cases cases/smoke.jsonl
      dialeval review latest smoke-context-1 --score 1 --note "Right, in other words"
    To mark, to undo and to list:
      dialeval review latest smoke-context-1 --rubric-needs-fixing
      dialeval review latest smoke-context-1 --undo
      dialeval review latest
    """
    with reporting_errors():
        from dialeval._tools import reviews

        if case and case_id:
            raise InputError("name one case at a time")
        if listing and (score or rubric_needs_fixing or undo):
            raise InputError("--list only lists; leave it out to record a review")
        found = reviews.review(
            run,
            case_id or case,
            score=None if score is None else reviews.parse_override(score),
            rubric_needs_fixing=rubric_needs_fixing,
            undo=undo,
            note=note,
            reviewer=reviewer,
            repeat=repeat,
        )
        print(json.dumps(found.to_dict()) if as_json else "\n".join(reviews.review_lines(found)))
