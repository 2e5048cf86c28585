"""A table as text for a terminal, Markdown, LaTeX, CSV, JSON or a page."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from pathlib import Path

from codeeval._report.page import comparison_page, write_page
from codeeval._table.grid import Cell, Grid
from evalbase.cli.terminal import printable, table
from evalbase.errors import InputError
from evalbase.files.tables.writing import to_csv

_LEGEND = "pass@{k} in percent, with its 95% interval. {best} is a column's highest, and {tied} is within noise of it."
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
}


def as_text(grid: Grid) -> str:
    marks = {"best": " *", "within_noise": " ="}
    rows = _rows(
        grid, str, lambda cell: "{} ({} to {})".format(*_figures(cell)) + marks.get(cell.rank or "", "")
    )
    notes = (f"Note: {printable(note)}" for note in grid.notes)
    return "\n".join([*table(rows), "", _LEGEND.format(k=grid.k, best="*", tied="="), *notes])


def _as_markdown(grid: Grid) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#!]", r"\\\g<0>", printable(text))

    def shown(cell: Cell) -> str:
        value, low, high = _figures(cell)
        mark = {"best": "**", "within_noise": "_"}.get(cell.rank or "", "")
        return f"{mark}{value}{mark} ({low} to {high})"

    head, *rows = _rows(grid, escaped, shown)
    lines = [f"| {' | '.join(row)} |" for row in (head, ["---", *["---:"] * len(grid.columns)], *rows)]
    legend = _LEGEND.format(k=grid.k, best="**Bold**", tied="_italic_")
    return "\n".join([*lines, "", legend, *(f"\n{escaped(note)}" for note in grid.notes), ""])


def _as_latex(grid: Grid) -> str:
    """For the booktabs package."""

    def escaped(text: str) -> str:
        return re.sub(
            r"[\\~^<>|\[\]*&%$#_{}]", lambda sign: _LATEX.get(sign[0], f"\\{sign[0]}"), printable(text)
        )

    def shown(cell: Cell) -> str:
        value, low, high = _figures(cell)
        command = {"best": r"\textbf", "within_noise": r"\underline"}.get(cell.rank or "", "")
        return rf"{command}{{{value}}} {{\scriptsize ({low}--{high})}}"

    head, *rows = (" & ".join(row) + r" \\" for row in _rows(grid, escaped, shown))
    comments = (_LEGEND.format(k=grid.k, best="Bold", tied="underlined"), *grid.notes)
    body = [
        rf"\begin{{tabular}}{{l{'r' * len(grid.columns)}}}",
        r"\toprule",
        head,
        r"\midrule",
        *rows,
        r"\bottomrule",
    ]
    return "\n".join([*(f"% {printable(line)}" for line in comments), *body, r"\end{tabular}", ""])


_WRITERS: dict[str, Callable[[Grid], bytes]] = {
    ".md": lambda grid: _as_markdown(grid).encode(),
    ".tex": lambda grid: _as_latex(grid).encode(),
    ".csv": lambda grid: to_csv(
        grid.to_dict()["cells"], ["model", "benchmark", "value", "low", "high", "rank"]
    ),
    ".json": lambda grid: json.dumps(grid.to_dict()).encode() + b"\n",
    ".html": lambda grid: comparison_page(
        [(run.model, run.benchmark, run.results) for run in grid.runs], grid
    ),
}
ENDINGS = tuple(_WRITERS)


def check_name(path: Path) -> None:
    if path.suffix.lower() not in ENDINGS:
        raise InputError(f"a table's name must end in one of {', '.join(ENDINGS)}", path)


def write_grid(grid: Grid, path: Path) -> None:
    """In the form that its name asks for."""
    write_page(path.expanduser(), _WRITERS[path.suffix.lower()](grid))


def _rows(grid: Grid, escaped: Callable[[str], str], shown: Callable[[Cell], str]) -> list[list[str]]:
    rows = [["Model", *map(escaped, grid.columns)]]
    for model in grid.models:
        cells = (grid.cells.get((model, column)) for column in grid.columns)
        rows.append([escaped(model), *(shown(cell) if cell else "-" for cell in cells)])
    return rows


def _figures(cell: Cell) -> list[str]:
    return [f"{100 * share:.1f}" for share in cell.estimate]
