"""The `dialeval` command: one module for each subcommand, which parses flags and calls the library."""

from __future__ import annotations

from typing import Annotated

import typer

from codeeval._version import __version__
from dialeval._cli import check, generate, init, noise, report, run, score

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command()(init.init)
app.command()(run.run)
app.command()(score.score)
app.command()(report.report)
app.command()(check.check)
app.command()(generate.generate)
app.command()(noise.noise)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"dialeval {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Score a dialog system on five dimensions, and find its weakest.

    Exit codes: 0 done, 1 a gate failed, 2 bad input or usage, 3 the system, a judge or the host is down.
    """


def main() -> None:
    app(prog_name="dialeval")
