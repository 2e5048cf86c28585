"""Writes generated or noisy cases, over nothing that a seed cannot give again."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from dialeval._cases.case import Case
from dialeval._cases.files import check_new, scan_cases, write_cases
from dialeval._scorers.checks import CHECKS
from evalbase.errors import InputError


def save_generated(path: Path, cases: Sequence[Case], sources: Iterable[Path]) -> None:
    if path.exists() and any(path.samefile(source.expanduser()) for source in sources):
        raise InputError("is an input too, and would be lost; give --output another file", path)
    write_cases(path if path.is_file() and _is_all_generated(path) else check_new(path), cases)


def _is_all_generated(path: Path) -> bool:
    lines, faults, _ = scan_cases(path, CHECKS)
    return not faults and all(
        line.case.metadata.get("source") == "generated" or "noise" in line.case.metadata for line in lines
    )
