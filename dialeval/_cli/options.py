"""The flags that several subcommands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Option

ConfigFile = Annotated[
    Path | None, Option(help="Default: config.yaml here, if there is one.", metavar="FILE")
]
CaseFile = Annotated[Path | None, Option(help="JSON Lines. Default: the bundled cases.", metavar="FILE")]
Output = Annotated[
    Path | None,
    Option(help="The Markdown report; the CSV goes beside it. Default: in the run's folder.", metavar="FILE"),
]
Dimensions = Annotated[list[str] | None, Option(help="Only these dimensions.", metavar="NAME,...")]
Levels = Annotated[list[str] | None, Option(help="Only these levels.", metavar="N,...")]
Domains = Annotated[list[str] | None, Option(help="Only these domains.", metavar="NAME,...")]
Limit = Annotated[int | None, Option(help="At most N cases, spread over dimensions and levels.", metavar="N")]
Weights = Annotated[str | None, Option(help="A preset, or weights such as context=2,robustness=1.")]
Language = Annotated[str | None, Option(help="Of the report.", metavar="zh|en")]
FailUnder = Annotated[
    list[str] | None, Option(help="Exit with 1 below this score, from 0 to 1.", metavar="[DIMENSION=]SCORE")
]
MinCoverage = Annotated[
    float | None, Option(help="Exit with 1 if a smaller share is scored. Default with --fail-under: 0.9.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else, on stdout.")]
Quiet = Annotated[bool, Option("--quiet", help="Show no progress.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same bytes.", metavar="N")]
CaseOutput = Annotated[Path | None, Option(help="JSON Lines. Default: standard output.", metavar="FILE")]


def config_here() -> Path | None:
    return Path("config.yaml") if Path("config.yaml").exists() else None


def given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}
