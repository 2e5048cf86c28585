"""Keeps a spreadsheet from running the text of a CSV cell as a formula."""

from __future__ import annotations

import re

# Text that already starts with apostrophes gets one more, or reading it back would lose one.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def is_formula(text: str) -> bool:
    return _FORMULA.match(text) is not None


def escape(text: str) -> str:
    return "'" + text if is_formula(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and is_formula(text) else text
