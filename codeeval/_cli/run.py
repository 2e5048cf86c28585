"""`codeeval run`"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codeeval._cli import options
from codeeval._cli.sandbox_flags import SandboxFlags, with_sandbox_flags
from evalbase.cli.exits import reporting_errors
from sandbox.errors import HarnessError
from sandbox.sandbox import Sandbox


@with_sandbox_flags
def run(
    suite: Annotated[Path, Argument(help="A YAML file that lists models and benchmarks.")],
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", metavar="FOLDER", help="[default: the suite's own, or a folder named after it]"
        ),
    ] = None,
    *,
    sandbox_flags: SandboxFlags,
    as_json: options.Json = False,
) -> None:
    """Generate and score every model on every benchmark of a suite, and write their table.

    \b
    Example:
      codeeval run suite.yaml
    """
    with reporting_errors("Run it again to go on from where it stopped."):
        from codeeval._suite.config import Suite
        from codeeval._suite.run import run_suite
        from codeeval._table.forms import ENDINGS, as_text, write_grid
        from codeeval._table.grid import read_grid
        from evalbase.config.validation import read_yaml

        file = suite.expanduser()
        config = read_yaml(file, Suite)
        folder = (
            output or file.parent / Path(config.output or f"{file.stem}-results").expanduser()
        ).expanduser()
        with Sandbox(**sandbox_flags) as sandbox:
            results, failures = run_suite(config, file.parent, folder, sandbox)
        if results:
            grid = read_grid(results, 1)
            for ending in ENDINGS:
                write_grid(grid, folder / f"table{ending}")
            print(json.dumps(grid.to_dict()) if as_json else as_text(grid))
            print(f"To see every sample: {folder / 'table.html'}", file=sys.stderr)
        if failures:
            raise HarnessError("\n".join([*failures, "Run it again to do only what is missing."]))
