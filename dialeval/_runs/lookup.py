"""Where runs are kept, and which one a user means."""

from __future__ import annotations

import os
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from dialeval._runs.folder import RunFolder, read_manifest
from evalbase.errors import InputError

File = str | os.PathLike[str]

MARKDOWN_SUFFIXES = (".md", ".markdown")

_OWN_FILES = ("run.json", "replies.jsonl", "results.jsonl")


def find_run(name: File, output: File | None = None) -> RunFolder:
    """A run by its folder, a file in it, its report, its name or `latest`.

    The last two are sought beside `output`, and failing that in the usual places.
    """
    path = Path(name).expanduser()
    if path.is_dir():
        return RunFolder(path)
    if path.exists():
        return RunFolder(path.parent) if path.with_name("run.json").exists() else _run_of_report(path)
    for places in ([runs_folder(output)] if output else [], usual_places()):
        if named := [run for run in runs_in(places) if str(name) in ("latest", run.name)]:
            return RunFolder(max(named, key=start_order))
    where = " or ".join(map(str, dict.fromkeys((runs_folder(output), runs_folder(None)))))
    if str(name) == "latest":
        raise InputError("holds no runs; name the run's folder or its report", where)
    raise InputError(f"is not the folder of a run, a report, or the name of a run in {where}", name)


def names_a_run(name: File) -> bool:
    """Tells a run from a file of replies or scores, for arguments that take either."""
    path = Path(name).expanduser()
    if path.name in _OWN_FILES and path.with_name("run.json").exists():
        return True
    is_report = path.suffix.lower() in (*MARKDOWN_SUFFIXES, ".html")
    return is_report or path.is_dir() or not (path.exists() or path.suffix)


def runs_folder(output: File | None) -> Path:
    """Beside the report, or else under reports/ here."""
    return (Path(output).expanduser().absolute().parent if output else Path.cwd() / "reports") / "runs"


def usual_places() -> list[Path]:
    """Where runs go if the report is under reports/, or in the current folder."""
    return [runs_folder(None), Path.cwd() / "runs"]


def runs_in(places: Iterable[Path]) -> list[Path]:
    return sorted({found.parent.resolve() for place in places for found in place.glob("*/run.json")})


def shown(path: Path) -> str:
    """Relative to the current folder, if it is inside it."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def start_order(folder: Path) -> tuple[float, int, str]:
    """Sorts runs by their start. The dates of their files would not survive a copy or a checkout."""
    started = read_manifest(folder).started
    try:
        seconds = datetime.fromisoformat(started).timestamp()
    except ValueError:
        raise InputError(f"'started' is not a time: {started!r}", folder / "run.json") from None
    # Runs of one second are named STAMP, STAMP-2, ... STAMP-10.
    return seconds, len(folder.name), str(folder)


def is_report_of(markdown: Path, folder: Path) -> bool:
    """By the run's name in the text, since a later run may have written to the same file."""
    return markdown.is_file() and f"| {folder.name} |".encode() in markdown.read_bytes()


def _run_of_report(path: Path) -> RunFolder:
    pages = [path, *map(path.with_suffix, MARKDOWN_SUFFIXES)]
    for places in ([runs_folder(path)], usual_places()):
        named = [folder for folder in runs_in(places) if any(is_report_of(page, folder) for page in pages)]
        if len(named) == 1:
            return RunFolder(named[0])
    raise InputError(f"is not the report of a run in {runs_folder(path)}; give the run's folder", path)
