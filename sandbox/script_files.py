"""The files that a script is given, and those that are read back from its folder."""

from __future__ import annotations

import base64
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sandbox.guest.folder import ENTRY_BYTES
from sandbox.limits import MAX_OUTPUT_BYTES, Limits

MAX_FILES = 1000

_MAX_PATH_BYTES = 1024
_MAX_NAME_BYTES = 255


@dataclass(frozen=True, slots=True)
class ScriptFiles:
    given: dict[str, bytes]
    wanted: dict[str, str]
    """The plain form of each path to read back, by the caller's spelling of it."""

    def to_request(self, limits: Limits) -> dict[str, Any]:
        return {
            "given": encoded(self.given),
            "wanted": list(self.wanted.values()),
            "room": room_for_files(limits),
        }

    def as_spelt(self, fetched: Mapping[str, bytes]) -> dict[str, bytes]:
        return {spelt: fetched[path] for spelt, path in self.wanted.items() if path in fetched}

    def provides(self, module: str) -> bool:
        top = module.partition(".")[0]
        return f"{top}.py" in self.given or f"{top}/__init__.py" in self.given


def script_files(
    files: Mapping[str, str | bytes], fetch: Iterable[str], limits: Limits
) -> ScriptFiles | None:
    """None if there is nothing to move. Raises ValueError for a path or a size that cannot be allowed."""
    fetch = [fetch] if isinstance(fetch, str) else list(fetch)
    if not files and not fetch:
        return None
    if max(len(files), len(fetch)) > MAX_FILES:
        raise ValueError(f"at most {MAX_FILES:,} files can be given, and as many fetched")
    given = {
        _plain(path): content.encode(errors="surrogateescape") if isinstance(content, str) else bytes(content)
        for path, content in files.items()
    }
    folders = {path[:end] for path in given for end, letter in enumerate(path) if letter == "/"}
    if len(given) < len(files) or not folders.isdisjoint(given):
        raise ValueError("two of the files have the same path, or one has the path of another's folder")
    size = sum(max(len(content), ENTRY_BYTES) for content in given.values()) + len(folders) * ENTRY_BYTES
    if size > room_for_files(limits):
        raise ValueError(f"the files take {size:,} bytes, and the limit is {room_for_files(limits):,}")
    wanted = {path: _plain(path) for path in fetch}
    # A reply would hold the file once for each spelling, and so pass the limit on its size.
    if len(set(wanted.values())) < len(wanted):
        raise ValueError("two of the paths to fetch are spellings of the same one")
    return ScriptFiles(given, wanted)


def encoded(files: Mapping[str, bytes]) -> dict[str, str]:
    return {path: base64.b64encode(content).decode() for path, content in files.items()}


def room_for_files(limits: Limits) -> int:
    """Files travel in one message, as output does."""
    return min(limits.file_bytes, MAX_OUTPUT_BYTES)


def _plain(path: str) -> str:
    names = [name for name in path.split("/") if name not in ("", ".")]
    if not names or path.startswith("/") or ".." in names or not path.isprintable():
        raise ValueError(
            f"{reprlib.repr(path)} must be a relative path inside the script's folder, without '..'"
        )
    if len(path.encode()) > _MAX_PATH_BYTES or any(len(name.encode()) > _MAX_NAME_BYTES for name in names):
        raise ValueError(
            f"{reprlib.repr(path)} is too long: a path may have {_MAX_PATH_BYTES} bytes, a name {_MAX_NAME_BYTES}"
        )
    return "/".join(names)
