"""What both commands have at their root: plain help, and --version."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from evalbase.version import __version__


class _Command(TyperCommand):
    """Shows an argument as NAME. Newer releases of typer write `{name}` and `name <str>`, even given a metavar."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [
            piece.replace("{", "").replace("}", "").upper() for piece in super().collect_usage_pieces(ctx)
        ]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments, options = [], []
        for term, text in filter(None, (item.get_help_record(ctx) for item in self.get_params(ctx))):
            if term.startswith("-"):
                options.append((term, text))
            else:
                arguments.append((term.partition(" <")[0].upper(), text))
        for title, rows in (("Arguments", arguments), ("Options", options)):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)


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
        summary = (inspect.getdoc(command) or "").partition("\n\n")[0]
        app.command(name, cls=_Command, short_help=" ".join(summary.split()))(command)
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
