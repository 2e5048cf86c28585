"""The `codeeval` command: one module for each subcommand, which parses flags and calls the library."""

from __future__ import annotations

from typing import Annotated

import typer

from codeeval._cli import doctor, evaluate, generate, problems, verify
from codeeval._version import __version__

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command()(evaluate.evaluate)
app.command()(generate.generate)
app.command()(verify.verify)
app.command()(problems.problems)
app.command()(doctor.doctor)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"codeeval {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Score generated code in a sandbox.

    Exit codes: 0 done, 1 a check failed, 2 bad input or usage, 3 the harness or the host failed.
    """


def main() -> None:
    app(prog_name="codeeval")
