"""The flags that several subcommands share."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from evalbase.errors import InputError

RUN_HELP = "A run: its folder, its name, its report or `latest`."

Run = Annotated[str, Argument(help=RUN_HELP, metavar="RUN")]
Runs = Annotated[
    list[str] | None, Argument(help="Runs, or folders of runs. Default: reports/runs.", metavar="RUNS...")
]
Systems = Annotated[list[str] | None, Option(help="Only this system; may be repeated.", metavar="NAME")]
ConfigFile = Annotated[
    Path | None, Option(help="Default: config.yaml here, if there is one.", metavar="FILE")
]
CaseFiles = Annotated[
    list[Path] | None,
    Option(
        help="JSON Lines, JSON, CSV or xlsx; may be repeated. Default: the bundled cases.", metavar="FILE"
    ),
]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        help="The Markdown report; the HTML page and the CSV go beside it. Default: in the run's folder.",
        metavar="FILE",
    ),
]
Dimensions = Annotated[list[str] | None, Option(help="Only these dimensions.", metavar="NAME,...")]
Levels = Annotated[list[str] | None, Option(help="Only these levels.", metavar="N,...")]
Domains = Annotated[list[str] | None, Option(help="Only these domains.", metavar="NAME,...")]
Categories = Annotated[list[str] | None, Option(help="Only these categories.", metavar="NAME,...")]
JUnit = Annotated[
    Path | None, Option("--junit", help="Also write JUnit XML, with a test for each case.", metavar="FILE")
]
Limit = Annotated[int | None, Option(help="At most N cases, spread over dimensions and levels.", metavar="N")]
Weights = Annotated[
    str | None, Option(help="A preset, or weights such as context=2,robustness=1.", metavar="WEIGHTS")
]
Language = Annotated[str | None, Option("--language", "--lang", help="Of the report.", metavar="zh|en")]
FailUnder = Annotated[
    list[str] | None,
    Option(
        help="Exit with 1 below this score, such as 0.8 or 80%. NAME is a dimension, `own` or category:NAME.",
        metavar="[NAME=]SCORE",
    ),
]
MinCoverage = Annotated[
    str | None, Option(help="Exit with 1 if less is scored. Default with --fail-under: 0.9.", metavar="SHARE")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else, on stdout.")]
Quiet = Annotated[bool, Option("--quiet", help="Show no progress.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same bytes.", metavar="N")]
CaseOutput = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        help="JSON Lines, JSON, CSV or xlsx, by its name. Default: standard output.",
        metavar="FILE",
    ),
]


def config_here() -> Path | None:
    return Path("config.yaml") if Path("config.yaml").exists() else None


def given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def only_one(flag: str, files: Sequence[Path]) -> Path | None:
    """A repeated flag would otherwise silently keep its last value."""
    if files[1:]:
        raise InputError(f"this command takes one file for {flag}, not both {files[0]} and {files[1]}")
    return files[0] if files else None
