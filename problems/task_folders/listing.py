"""Which files of a folder count, and how many and how large they may be."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from evalbase.errors import InputError, unreadable

MAX_TASK_FILES = 1000
MAX_TASK_BYTES = 16 * 2**20
MAX_SET_BYTES = 512 * 2**20
MAX_DEPTH = 16

_LITTER = frozenset({"__pycache__", "__macosx", "node_modules", "htmlcov", "thumbs.db", "desktop.ini"})
# A compiled file or an editor's backup may hold the reference.
_LITTER_ENDINGS = ("~", ".pyc", ".pyo", ".swp", ".py.bak", ".py.orig", ".py#", ".egg-info")


def entries(folder: Path) -> list[Path]:
    """In order of name, without what tools and editors leave behind."""
    try:
        return [path for path in sorted(folder.iterdir()) if not _is_litter(path)]
    except OSError as error:
        raise unreadable(folder, error) from None


def _is_litter(path: Path) -> bool:
    name = path.name.lower()
    is_environment = os.path.isfile(path / "pyvenv.cfg")
    return name.startswith((".", "~$")) or name in _LITTER or name.endswith(_LITTER_ENDINGS) or is_environment


class Listing:
    """Lists the tasks under `root`, and nothing outside it."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._bytes = 0

    def holds(self, folder: Path, is_wanted: Callable[[str], bool]) -> bool:
        """Whether it, or a folder in it, has a file of such a name."""
        self._require_inside(folder)
        own = entries(folder)
        inner = (path for sub in own if sub.is_dir() and not sub.is_symlink() for path in entries(sub))
        return any(is_wanted(path.name) for paths in (own, inner) for path in paths)

    def files(self, task: Path) -> list[Path]:
        found: list[Path] = []
        size = 0
        for count, path in enumerate(self._walk(task, 0), 1):
            if count > MAX_TASK_FILES:
                cause = (
                    f"holds more than the limit of {MAX_TASK_FILES:,} files and folders; pack the data in one"
                )
                raise InputError(cause, task)
            if path.is_file():
                size += path.stat().st_size
                found.append(path)
            if size > MAX_TASK_BYTES:
                cause = (
                    f"takes its task over the limit of {MAX_TASK_BYTES >> 20} MiB; use less data, or pack it"
                )
                raise InputError(cause, path)
        self._bytes += size
        if self._bytes > MAX_SET_BYTES:
            raise InputError(
                f"takes the set over the limit of {MAX_SET_BYTES >> 20} MiB; split the set", task
            )
        return found

    def _walk(self, folder: Path, depth: int) -> Iterator[Path]:
        if depth > MAX_DEPTH:
            raise InputError(f"lies more than {MAX_DEPTH} folders deep; remove any link that loops", folder)
        for path in entries(folder):
            self._require_inside(path)
            if not (path.is_file() or path.is_dir()):
                raise InputError("is a pipe or a device; remove it", path)
            yield path
            if path.is_dir():
                yield from self._walk(path, depth + 1)

    def _require_inside(self, path: Path) -> None:
        if any(0xD800 <= ord(letter) <= 0xDFFF or letter < " " for letter in path.name):
            raise InputError(
                f"holds {path.name!a}, whose name is not plain UTF-8 text; rename it", path.parent
            )
        if not os.path.exists(path):
            raise InputError("is a link to nothing, or cannot be reached; remove it", path)
        if not path.resolve().is_relative_to(self._root):
            raise InputError(f"is a link that leads out of {self._root}; put a copy in its place", path)
