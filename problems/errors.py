"""The one error for input that the user has to correct."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Iterable

_IN_A_WORKBOOK = re.compile(r"\.xls[xm]($|, sheet )", re.IGNORECASE)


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
