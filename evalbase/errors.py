"""The one error for input that the user has to correct."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_IN_A_WORKBOOK = re.compile(r"\.xls[xm]($|, sheet )", re.IGNORECASE)


class Setting(NamedTuple):
    name: str
    value: str = ""
    verb: str = ""
    """Stands before the flag. An entry without this setting gives other advice in place of both."""

    def as_flag(self) -> str:
        return f"{self.verb}--{self.name} {self.value}".rstrip()


class Message(str):
    """Text that names settings. It reads with flags, and an entry that has none spells them its own way."""

    parts: tuple[str | Setting, ...]

    def __new__(cls, *parts: str | Setting) -> Message:
        message = super().__new__(cls, _spelt(parts, Setting.as_flag))
        message.parts = parts
        return message


def spelt(text: str, spell: Callable[[Setting], str]) -> str:
    return _spelt(text.parts, spell) if isinstance(text, Message) else text


def _spelt(parts: Iterable[str | Setting], spell: Callable[[Setting], str]) -> str:
    return "".join(spell(part) if isinstance(part, Setting) else part for part in parts)


class InputError(ValueError):
    """A file or a setting is wrong. The message names the file, the line and the cause."""

    def __init__(self, cause: str, path: str | os.PathLike[str] | None = None, line: int | None = None):
        self.cause = cause
        self.path = path
        self.line = line
        unit = "row" if _IN_A_WORKBOOK.search(str(path)) else "line"
        place = "" if path is None else f"{path}: " if line is None else f"{path}, {unit} {line}: "
        super().__init__(place + cause)


def suggestion(word: str, known: Iterable[str]) -> str:
    """A hint to append to a message about a misspelt word, or nothing if no known word is close."""
    by_folded = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word.casefold(), by_folded, n=1)
    return f" (did you mean {by_folded[close[0]]!r}?)" if close else ""


def unreadable(path: str | os.PathLike[str], error: OSError) -> InputError:
    hint = _for_missing(Path(path).expanduser()) if isinstance(error, FileNotFoundError) else ""
    return InputError(f"cannot be read: {error.strerror}{hint}", path)


def _for_missing(path: Path) -> str:
    if re.fullmatch(r"[0-9,]+", str(path)):
        return " (if it is one of a flag's values, join them with commas and no spaces: 1,10)"
    # Only another ending or letter case: a name that is merely close is often another model's file.
    with suppress(OSError):
        for name in sorted(os.listdir(path.parent)):
            if name != path.name and _without_endings(name) == _without_endings(path.name):
                return f" (did you mean {name!r}?)"
    return ""


def _without_endings(name: str) -> str:
    return re.sub(r"(\.(jsonl?|csv|tsv|xlsx|ya?ml))?(\.gz)?$", "", name.casefold())
