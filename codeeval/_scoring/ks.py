"""The values of k that pass@k is asked for."""

from __future__ import annotations

import re
from collections.abc import Iterable

from problems.errors import InputError

Ks = int | str | Iterable[int]

DEFAULT_KS = (1, 10, 100)

_MAX_KS = 1000


def parse_ks(k: Ks) -> list[int]:
    """From a number, numbers, or text such as "1,10,100"."""
    words = re.findall(r"[^\s,，\[\]()]+", k) if isinstance(k, str) else k if isinstance(k, Iterable) else [k]
    try:
        ks = sorted({int(str(word)) for word in words})
    except ValueError:
        ks = []
    if not ks or ks[0] < 1:
        shown = f", not {k!r:.100}" if isinstance(k, str) else ""
        raise InputError(f"--k must be whole numbers from 1 up, such as 1,10,100{shown}")
    if len(ks) > _MAX_KS:
        raise InputError(f"--k may have at most {_MAX_KS:,} values")
    return ks
