"""`codeeval table`"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codeeval._cli import options
from evalbase.cli.exits import reporting_errors


def table(
    results: Annotated[
        list[Path],
        Argument(help="Results files, the samples that they were scored from, or folders of results."),
    ],
    k: Annotated[int, Option("--k", "-k", metavar="K", help="Which pass@k to show.")] = 1,
    output: Annotated[
        list[Path] | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="Also write a .md, .tex, .csv, .json or .html file. Repeatable.",
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show models by benchmarks, with intervals, an average, and which gaps are within noise.

    \b
    Example:
      codeeval table runs/ --output table.md --output table.html
    """
    with reporting_errors():
        from codeeval._table.forms import as_text, check_name, write_grid
        from codeeval._table.grid import read_grid

        for path in output or ():
            check_name(path)
        grid = read_grid(results, k)
        for path in output or ():
            write_grid(grid, path)
        print(json.dumps(grid.to_dict()) if as_json else as_text(grid))
