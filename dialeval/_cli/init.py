"""`dialeval init`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument

from codeeval._exits import reporting_errors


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
        print("That is a quick trial. cases/full_set.jsonl is the whole benchmark.")
