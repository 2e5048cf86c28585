"""`dialeval init`"""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from evalbase.cli.exits import reporting_errors


def init(folder: Annotated[Path, Argument(metavar="DIR")] = Path()) -> None:
    """Make a workspace: a config, cases, the judge's rubrics and run_eval.py.

    \b
    Example:
      dialeval init my-eval
    """
    with reporting_errors():
        from dialeval._tools.workspace import create_workspace

        for path, written in create_workspace(folder.expanduser()).items():
            print(f"{'wrote' if written else 'kept '} {path}")
        print("Next, a quick trial of the demo:")
        if folder != Path():
            print(f"  cd {shlex.quote(str(folder.expanduser()))}")
        print("  dialeval run --cases cases/smoke.jsonl --output reports/smoke.md")
        print(
            "To test your own system, edit `system` in config.yaml. cases/full_set.jsonl is the whole benchmark."
        )
