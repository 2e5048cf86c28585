"""Case files that people go on to edit, and that are therefore never written over."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from dialeval.cases.case import Case
from dialeval.cases.files import case_fields
from dialeval.upkeep.archive import rewrite
from problems.atomic import is_stream
from problems.errors import InputError


def check_new(output: str | os.PathLike[str]) -> Path:
    path = Path(output).expanduser()
    if path.exists() and not is_stream(path) and (path.is_dir() or path.stat().st_size):
        raise InputError("exists already; give --output another file, or remove this one", path)
    return path


def write_new(path: Path, cases: Iterable[Case]) -> None:
    rewrite(check_new(path), map(case_fields, cases))
