"""The benchmark that `codeeval init` writes. A model wrote its tasks and samples."""

from __future__ import annotations

import os
from pathlib import Path

from evalbase.errors import InputError
from evalbase.files.atomic import replacing

TASKS, SAMPLES = "tasks", "samples.jsonl"
_FILES = Path(__file__).parent / "files"
# Keeps test runners and linters from taking the example's Python for ours.
_MASK = ".txt"


def write_example(folder: Path) -> dict[Path, bool]:
    """Each file of the example, and whether it was written. One that is already there is left alone."""
    sources = sorted(path for path in _FILES.rglob("*") if path.is_file())
    targets = {folder / str(path.relative_to(_FILES)).removesuffix(_MASK): path for path in sources}
    try:
        return {target: _write_if_new(target, source.read_bytes()) for target, source in targets.items()}
    except OSError as error:
        cause = f"cannot hold the example: {error.strerror}; name another folder"
        raise InputError(cause, error.filename or folder) from None


def _write_if_new(path: Path, content: bytes) -> bool:
    if os.path.lexists(path):
        return False
    # Whole or not at all, since the next `init` would keep half a file.
    with replacing(path, durable=False) as stream:
        stream.write(content)
    return True
