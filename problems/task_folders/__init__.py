"""A team's own benchmark: a folder with one subfolder for each task.

listing.py (which files count) -> task.py (one task's files as a problem); settings.py reads benchmark.json.
"""

from __future__ import annotations

from pathlib import Path

from evalbase.errors import InputError
from evalbase.text import listed
from problems.formats import own_tests
from problems.problem import ProblemSet
from problems.task_folders.listing import Listing, entries
from problems.task_folders.settings import read_settings
from problems.task_folders.task import PROMPTS, is_part_of_a_task, read_task


def has_prompts(root: Path) -> bool:
    return any(_has_prompt(folder) for folder in (root, *entries(root)) if folder.is_dir())


def read_task_folders(name: str, root: Path) -> ProblemSet:
    """`root` may also be the folder of one task, with the settings beside it."""
    is_one_task = _has_prompt(root) and not any(_has_prompt(path) for path in entries(root) if path.is_dir())
    top = root.resolve().parent if is_one_task else root
    settings, listing = read_settings(top), Listing(top)
    for path in () if is_one_task else entries(root):
        if path.name.lower() == "conftest.py":
            raise InputError(
                "is outside every task, so no test would get it; put it in each task's folder", path
            )
    folders = [root.resolve()] if is_one_task else [path for path in entries(root) if _is_folder(path)]
    problems, others = {}, []
    for folder in folders:
        if listing.holds(folder, is_part_of_a_task):
            problems[folder.name] = read_task(folder, listing)
        else:
            others.append(folder.name)
    if not problems:
        raise InputError(
            "holds no problems: each task is a subfolder with prompt.md and test_*.py. "
            "`codeeval init` writes an example",
            name,
        )
    left_out = f"These folders of {name} hold no prompt and no tests, and were left out: {listed(others)}."
    return ProblemSet(
        name,
        problems,
        settings.cpu_seconds,
        settings.memory_bytes,
        (left_out,) if others else (),
        settings.needs,
        format_name=own_tests.FORMAT.name,
    )


def _has_prompt(folder: Path) -> bool:
    return any(path.name.lower() in PROMPTS for path in entries(folder))


def _is_folder(path: Path) -> bool:
    """A broken link may have been a task, so it is looked at and refused."""
    return path.is_dir() or not path.exists()
