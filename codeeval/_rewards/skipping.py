"""Counts the answers that `skip_broken` leaves without a reward, and says so each time."""

from __future__ import annotations

import os
import warnings
from collections import Counter
from collections.abc import Sequence

from codeeval._rewards.faults import Fault
from evalbase.text import counted
from sandbox.locks import ForkSafeLock

# By process, since a fork starts its own count.
_skipped: Counter[int] = Counter()
_answers: Counter[int] = Counter()
_counting = ForkSafeLock()


def count_skipped(skipped: Sequence[tuple[str, Fault]], answers: int) -> None:
    """`skipped` has a label and a fault for each such answer, out of a batch of `answers`."""
    process = os.getpid()
    with _counting:
        _skipped[process] += len(skipped)
        _answers[process] += answers
        count = f"{_skipped[process]:,} of {counted(_answers[process], 'answer')} in this process"
    # The answers to one row share its fault, and under TRL differ in their labels.
    rows: dict[int, tuple[str, Fault]] = {}
    for label, fault in skipped:
        rows.setdefault(id(fault), (label, fault))
    for label, fault in rows.values():
        # Unlike `warn`, this does not remember each text for ever.
        text = f"skipped {label}: {fault.cause} ({count} were skipped so far)"
        warnings.warn_explicit(text, UserWarning, __file__, 0, __name__)
