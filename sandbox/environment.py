"""Settings from CODEEVAL_* variables, which is how the user of a drop-in sets them."""

from __future__ import annotations

import os
from collections.abc import Sequence

from sandbox.errors import SettingError


def text(setting: str) -> str | None:
    return os.environ.get(f"CODEEVAL_{setting}", "").strip() or None


def whole_number(setting: str) -> int | None:
    value = text(setting)
    try:
        return None if value is None else int(value)
    except ValueError:
        raise SettingError(f"CODEEVAL_{setting} must be a whole number, not {value!r}") from None


def names(listed: Sequence[str]) -> list[str]:
    """Names from a list, or from text that separates them with commas or spaces."""
    return " ".join([listed] if isinstance(listed, str) else listed).replace(",", " ").split()
