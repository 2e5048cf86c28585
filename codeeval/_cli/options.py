"""Flags that several subcommands share."""

from __future__ import annotations

from typing import Annotated

from typer import Option

Problems = Annotated[
    str,
    Option("--problems", "--problem_file", "--problem-file", metavar="NAME|PATH", help="The problem set."),
]
Variant = Annotated[
    str | None,
    Option(metavar="NAME", help="For a set that has several, such as BigCodeBench's complete and instruct."),
]
Language = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="That of the answers to problems that read standard input, unless a row names its own. "
        "[default: python]",
    ),
]
SkipBroken = Annotated[
    bool, Option("--skip-broken", help="Set aside the problems that cannot judge, and score the rest.")
]
Timeout = Annotated[
    str | None,
    Option(
        metavar="SECONDS|auto",
        help="CPU time for each sample; by default the set's published limit. "
        "'auto' scales it from each problem's reference solution, for sweeps and training.",
    ),
]
Memory = Annotated[
    str | None,
    Option(metavar="SIZE", help="Memory for each sample, such as 512M. [default: 2G, or the set's own]"),
]
K = Annotated[str, Option("--k", "-k", metavar="K,...", help="Which pass@k to give.")]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line, and nothing else on stdout.")]
Where = Annotated[
    list[str] | None,
    Option(
        metavar="FIELD=VALUE",
        help="Only the problems whose row has this value. Repeat it for another field, or for another value.",
    ),
]
Since = Annotated[
    str | None, Option(metavar="DATE", help="Only problems whose contest_date is this day's 00:00 or later.")
]
Until = Annotated[
    str | None,
    Option(metavar="DATE", help="Only problems whose contest_date is this day's 00:00 or earlier."),
]
Limit = Annotated[int | None, Option(metavar="N", help="Only the first N of the problems that remain.")]
By = Annotated[
    list[str] | None,
    Option(metavar="FIELD", help="Also give a score for each value of this field. Repeatable."),
]
