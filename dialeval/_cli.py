"""The `dialeval` command."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import dialeval
from codeeval._exits import Exit, reporting_errors
from codeeval._version import __version__

if TYPE_CHECKING:
    from dialeval.reports.summary import Gate, Summary

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)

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

_RESUME_HINT = "Finished work is kept. Continue with: dialeval run --resume RUN"


def _print_version(asked: bool) -> None:
    if asked:
        print(f"dialeval {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Score a dialog system on five dimensions, and find its weakest."""


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR")] = Path()) -> None:
    """Make a workspace: a config, cases, the judge's rubrics and run_eval.py.

    \b
    Example:
      dialeval init my-eval
    """
    with reporting_errors():
        from dialeval.workspace import create_workspace

        for path, written in create_workspace(folder.expanduser()).items():
            print(f"{'wrote' if written else 'kept '} {path}")
        print("Next, in that folder:")
        print(
            "  python3 run_eval.py --config config.yaml --cases cases/smoke.jsonl --output reports/smoke.md"
        )


@app.command()
def run(
    config: ConfigFile = None,
    cases: CaseFile = None,
    output: Output = None,
    resume: Annotated[
        str | None, Option(help="Finish a run: its folder, its name or `latest`.", metavar="RUN")
    ] = None,
    dimension: Dimensions = None,
    level: Levels = None,
    domain: Domains = None,
    limit: Limit = None,
    repeats: Annotated[int | None, Option(help="Ask each case N times.", metavar="N")] = None,
    concurrency: Annotated[int | None, Option(help="Requests at a time.", metavar="N")] = None,
    timeout: Annotated[float | None, Option(help="For each reply.", metavar="SECONDS")] = None,
    weights: Weights = None,
    language: Language = None,
    fail_under: FailUnder = None,
    min_coverage: MinCoverage = None,
    as_json: AsJson = False,
    quiet: Quiet = False,
) -> None:
    """Test a system and write its report. Without a config, the built-in demo is tested.

    \b
    Example:
      dialeval run --config config.yaml --cases cases/smoke.jsonl --output reports/smoke.md
    """
    with reporting_errors(_RESUME_HINT):
        gate = _gate(fail_under, min_coverage)
        summary = dialeval.run(
            config if resume else config or _config_here(),
            cases,
            output=output,
            resume=resume,
            selection=dialeval.Selection(
                tuple(dimension or ()), tuple(level or ()), tuple(domain or ()), limit
            ),
            overrides=_given(
                repeats=repeats, concurrency=concurrency, timeout=timeout, weights=weights, language=language
            ),
            progress=not quiet,
        )
        _finish(summary, gate, as_json)


@app.command()
def score(
    replies: Annotated[Path, Argument(help="A run's folder, or JSON Lines with case_id and reply.")],
    config: ConfigFile = None,
    cases: Annotated[
        Path | None, Option(help="Default: the run's own, or the bundled ones.", metavar="FILE")
    ] = None,
    output: Output = None,
    dimension: Dimensions = None,
    level: Levels = None,
    domain: Domains = None,
    limit: Limit = None,
    weights: Weights = None,
    language: Language = None,
    fail_under: FailUnder = None,
    min_coverage: MinCoverage = None,
    as_json: AsJson = False,
    quiet: Quiet = False,
) -> None:
    """Score stored replies with the config's judge and weights. No system is called.

    \b
    Example:
      dialeval score replies.jsonl --cases cases/smoke.jsonl --output reports/scored.md
    """
    with reporting_errors(_RESUME_HINT):
        gate = _gate(fail_under, min_coverage)
        summary = dialeval.score(
            replies,
            config or _config_here(),
            cases,
            output=output,
            selection=dialeval.Selection(dimension or (), level or (), domain or (), limit),
            overrides=_given(weights=weights, language=language),
            progress=not quiet,
        )
        _finish(summary, gate, as_json)


@app.command()
def report(
    run_dir: Annotated[str, Argument(help="A run: its folder, its name or `latest`.", metavar="RUN")],
    output: Output = None,
    weights: Weights = None,
    language: Language = None,
    fail_under: FailUnder = None,
    min_coverage: MinCoverage = None,
    as_json: AsJson = False,
) -> None:
    """Write a run's report again, in another language or with other weights.

    \b
    Example:
      dialeval report latest --language en --output reports/english.md
    """
    with reporting_errors():
        gate = _gate(fail_under, min_coverage)
        _finish(dialeval.report(run_dir, output=output, weights=weights, language=language), gate, as_json)


@app.command()
def check(
    file: Annotated[Path | None, Argument(help="A case file. Default: the bundled cases.")] = None,
    cases: Annotated[Path | None, Option(help="The same, as `run` spells it.", metavar="FILE")] = None,
    config: Annotated[Path | None, Option(help="Check this config too.", metavar="FILE")] = None,
    complete: Annotated[
        bool,
        Option("--complete", help="Exit with 1 on duplicates, or under 50 cases in a dimension and level."),
    ] = False,
) -> None:
    """Validate a case file, and list its duplicates and its thin dimensions and levels.

    \b
    Example:
      dialeval check cases/smoke.jsonl --config config.yaml
    """
    with reporting_errors():
        from dialeval._evaluation import check_config
        from dialeval.cases.audit import audit_cases
        from dialeval.cases.files import DEFAULT_CASES
        from dialeval.scorers.checks import CHECKS

        if config:
            check_config(config)
        audit = audit_cases(file or cases or DEFAULT_CASES, CHECKS)
        if audit.cases:
            print(*audit.lines(), sep="\n")
        _exit_on("error", audit.faults, Exit.BAD_INPUT)
        if complete and not audit.is_complete:
            _exit_on("gate failed", ["the set is not complete"], Exit.GATE_FAILED)


def _config_here() -> Path | None:
    return Path("config.yaml") if Path("config.yaml").exists() else None


def _given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def _gate(fail_under: list[str] | None, min_coverage: float | None) -> Gate:
    from dialeval.reports.summary import Gate

    return Gate.parse(fail_under or (), min_coverage)


def _finish(summary: Summary, gate: Gate, as_json: bool) -> None:
    from dialeval.reports.console import summary_lines

    print(json.dumps(summary.to_json()) if as_json else "\n".join(summary_lines(summary)))
    _exit_on("gate failed", list(gate.failures(summary)), Exit.GATE_FAILED)


def _exit_on(heading: str, faults: list[Any], code: Exit) -> None:
    if faults:
        print(*(f"{heading}: {fault}" for fault in faults), sep="\n", file=sys.stderr)
        raise SystemExit(code)


def main() -> None:
    app(prog_name="dialeval")
