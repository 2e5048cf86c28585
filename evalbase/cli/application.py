"""What both commands have at their root: plain help, and --version."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from evalbase.version import __version__

_TYPE_WORDS = {"str": "TEXT", "int": "N", "float": "NUMBER", "path": "PATH"}


class _Command(TyperCommand):
    """Newer releases of typer put Python's types into the help, where a shell's user expects placeholders."""

    def get_help(self, ctx: Any) -> str:
        usage, gap, rest = super().get_help(ctx).partition("\n\n")
        return _plain_usage(usage) + gap + rest

    def get_usage(self, ctx: Any) -> str:
        return _plain_usage(super().get_usage(ctx))

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for title, kind in (("Arguments", "argument"), ("Options", "option")):
            records = (
                item.get_help_record(ctx) for item in self.get_params(ctx) if item.param_type_name == kind
            )
            if rows := [(_plain_term(term), text) for term, text in filter(None, records)]:
                with formatter.section(title):
                    formatter.write_dl(rows)


def _plain_usage(usage: str) -> str:
    return re.sub(r"\{(\S+)\}|\[\w+\]", lambda name: (name[1] or name[0]).upper(), usage)


def _plain_term(term: str) -> str:
    if not term.startswith("-"):
        return term.partition(" <")[0].upper()
    return re.sub(r"<(?:list\[)?(\w+)[^|>]*>", lambda kind: _TYPE_WORDS.get(kind[1].lower(), "VALUE"), term)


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
