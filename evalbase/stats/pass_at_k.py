"""The unbiased estimator of pass@k, and the values of k that it is asked for."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable

from evalbase.errors import InputError, Message, Setting

Ks = int | str | Iterable[int]

DEFAULT_KS = (1, 10, 100)

_MAX_KS = 1000


def pass_at_k(samples: int, correct: int, k: int) -> float:
    """The chance that at least one of `k` samples, drawn without replacement, is correct.

    This is the unbiased estimator 1 - C(n-c, k) / C(n, k) for one problem.
    """
    if not 0 <= correct <= samples or not 1 <= k <= samples:
        raise ValueError(f"pass@{k} is undefined for {correct} correct of {samples} samples")
    # In whole numbers, so that the only rounding is the last division.
    draws = math.comb(samples, k)
    return (draws - math.comb(samples - correct, k)) / draws


def parse_ks(k: Ks) -> list[int]:
    """From a number, numbers, or text such as "1,10,100"."""
    words = re.findall(r"[^\s,，\[\]()]+", k) if isinstance(k, str) else k if isinstance(k, Iterable) else [k]
    try:
        ks = sorted({int(str(word)) for word in words})
    except ValueError:
        ks = []
    if not ks or ks[0] < 1:
        shown = f", not {k!r:.100}" if isinstance(k, str) else ""
        raise InputError(Message(Setting("k"), f" must be whole numbers from 1 up, such as 1,10,100{shown}"))
    if len(ks) > _MAX_KS:
        raise InputError(Message(Setting("k"), f" may have at most {_MAX_KS:,} values"))
    return ks
