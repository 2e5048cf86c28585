"""`codeeval init`"""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from codeeval._example import SAMPLES, TASKS, write_example
from evalbase.cli.exits import reporting_errors
from evalbase.cli.terminal import printable


def init(folder: Annotated[Path, Argument(metavar="FOLDER")] = Path()) -> None:
    """Write a small benchmark with pytest tests, and samples for it. No file is overwritten.

    \b
    Example:
      codeeval init my-benchmark
    """
    with reporting_errors():
        folder = folder.expanduser()
        for path, is_written in write_example(folder).items():
            print(printable(f"{'wrote' if is_written else 'kept '} {path}"))
        print("Next, check the reference solutions, score the samples, and look at each one:")
        if folder != Path():
            print(f"  cd {shlex.quote(str(folder.absolute() if str(folder).startswith('-') else folder))}")
        print(f"  codeeval verify --problems {TASKS}")
        print(f"  codeeval evaluate {SAMPLES} --problems {TASKS} --extract chat --k 1")
        print(f"  codeeval report {SAMPLES}")
        print(
            f"To add a task, copy a folder in {TASKS}/. `codeeval generate --problems {TASKS}` asks a model."
        )
