"""What both commands have at their root: plain help, and --version."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Annotated

import typer

from codeeval._version import __version__


def application(description: str, commands: Mapping[str, Callable[..., None]]) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback(help=description)(_root)
    for name, command in commands.items():
        app.command(name)(command)
    return app


def _print_version(context: typer.Context, wanted: bool) -> None:
    if wanted:
        print(f"{context.info_name} {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Only declares the flag."""
