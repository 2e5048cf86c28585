"""Whether a problem's tests run sealed, in a process of their own, or unsealed, in the sample's.

The problem decides this, never a sample.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from codeeval._grading.verdict import Verdict
from sandbox.outcome import Status


class Sealing(NamedTuple):
    sealed: bool
    reference: Verdict | None
    """The verdict on the reference solution, run that way."""


def choose_sealing(
    judge_reference: Callable[[bool], Verdict | None], shares_objects: Callable[[], bool]
) -> Sealing:
    """Sealed, unless the reference passes only unsealed, or none passes and the tests' text shows the need.

    `judge_reference(sealed)` gives None if the problem has no reference.
    """
    sealed = judge_reference(True)
    if sealed and sealed.passed:
        return Sealing(True, sealed)
    unsealed = judge_reference(False)
    is_only_slow = sealed is not None and sealed.status is Status.TIMEOUT
    if (unsealed and unsealed.passed and not is_only_slow) or shares_objects():
        return Sealing(False, unsealed)
    return Sealing(True, sealed)
