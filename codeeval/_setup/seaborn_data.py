"""Puts seaborn's named example sets into the environment whose Python runs this. Fails if one cannot be had.

This file stands alone, so that `python -c` can run it there.
"""

from __future__ import annotations

import shutil
import socket
import sys
from pathlib import Path

_TIMEOUT_SECONDS = 30


def add(name: str, home: Path) -> None:
    """By way of seaborn's own cache, which may hold it already."""
    import seaborn

    file = f"{name}.csv"
    if not (home / file).exists():
        seaborn.load_dataset(name)
        draft = home / f"{file}.draft"
        shutil.copyfile(Path(seaborn.get_data_home(), file), draft)
        draft.replace(home / file)


if __name__ == "__main__":
    socket.setdefaulttimeout(_TIMEOUT_SECONDS)
    folder = Path(sys.prefix, "seaborn_data")
    folder.mkdir(exist_ok=True)
    try:
        for wanted in sys.argv[1:]:
            add(wanted, folder)
    except (OSError, ValueError) as error:
        sys.exit(f"{wanted}: {error}")
