"""Rows of cells, their limits, and the escape that keeps a spreadsheet from running text as a formula."""

from __future__ import annotations

import re
from typing import NamedTuple

MAX_CELLS = 5_000_000
MAX_CHARS = 64 * 2**20
MAX_WORKBOOK_CELL_CHARS = 32_767
TOO_MANY_CELLS = f"has more than the limit of {MAX_CELLS:,} cells; delete what is unused, or split the file"

# Text that already starts with apostrophes gets one more, or reading it back would lose one.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
# The words of a failed formula, and what Excel leaves of an order's or a card's number.
# A quantity that somebody typed, such as 1.5E+11, has fewer digits.
_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!)")
_LONG_NUMBER = re.compile(r"\d\.\d{4,}E\+1[1-9]")


class Row(NamedTuple):
    """A row that is not blank, and the line that it starts on."""

    line: int
    cells: list[str]


def is_formula(text: str) -> bool:
    return _FORMULA.match(text) is not None


def damage(text: str) -> str | None:
    """What is wrong with a cell in which a spreadsheet has replaced what was typed."""
    if _ERROR.fullmatch(text):
        return f"is {text}, a spreadsheet's error; mend the formula, or format the cell as text and type it again"
    if _LONG_NUMBER.fullmatch(text):
        return f"is {text}, a long number that has lost digits; format the cell as text and type it in full"
    return None


def escape(text: str) -> str:
    return "'" + text if is_formula(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and is_formula(text) else text
