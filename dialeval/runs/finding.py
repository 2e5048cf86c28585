"""Where runs are kept, and which one a user means."""

from __future__ import annotations

import os
from pathlib import Path

from dialeval.runs.folder import RunFolder
from problems.errors import InputError

File = str | os.PathLike[str]


def find_run(name: File, output: File | None = None) -> RunFolder:
    """A run by its path, by its name in the runs folder beside `output`, or as `latest`."""
    path, runs = Path(name).expanduser(), runs_folder(output)
    if path.exists():
        return RunFolder(path if path.is_dir() else path.parent)
    if str(name) == "latest":
        manifests = sorted(runs.glob("*/run.json"), key=lambda found: found.stat().st_mtime_ns)
        if not manifests:
            raise InputError("holds no runs", runs)
        return RunFolder(manifests[-1].parent)
    return RunFolder(runs / name if (runs / name).exists() else path)


def runs_folder(output: File | None) -> Path:
    """Beside the report, or else under reports/ here."""
    return (Path(output).expanduser().absolute().parent if output else Path.cwd() / "reports") / "runs"
