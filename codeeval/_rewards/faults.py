"""What can be wrong with a row, so that its rewards would mislead."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from codeeval._grading.examples import PreparedScript
from codeeval._grading.prepared import BrokenProblem, PreparedProblem
from codeeval._grading.vetting import NEVER_CALLED, PASSES_IDLE
from evalbase.errors import InputError
from sandbox.errors import HarnessError

Kind = Literal[
    "not_code", "unreadable", "passed_by_nothing", "passed_by_anything", "unsealed", "reference_fails", "too_slow"
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Fault:
    kind: Kind
    cause: str
    raises: type[InputError | HarnessError] | None = InputError
    """None if the row can still give rewards, with a warning."""

    def error(self, label: str) -> Exception:
        return (
            HarnessError(f"{label}: {self.cause}")
            if self.raises is HarnessError
            else InputError(self.cause, label)
        )


UNSEALED = (
    "its tests have to run in the answer's own process, where a model can learn to forge a pass. "
    "Leave it out of the training set, or set allow_unsealed"
)


def faults_of(prepared: PreparedProblem, allow_unsealed: bool) -> Iterator[Fault]:
    """The gravest first."""
    if isinstance(prepared, BrokenProblem):
        yield Fault("passed_by_nothing", prepared.flaw or "", HarnessError)
        return
    if flaw := prepared.flaw:
        is_lax = flaw == PASSES_IDLE or NEVER_CALLED in flaw or isinstance(prepared, PreparedScript)
        yield Fault("passed_by_anything" if is_lax else "passed_by_nothing", flaw)
    if not (prepared.sealed or allow_unsealed):
        yield Fault("unsealed", UNSEALED)
    if prepared.is_weak:
        yield Fault("passed_by_anything", "an answer that does nothing passes its tests", None)
    if prepared.reference and not prepared.reference.passed:
        cause = f"the reference solution fails its own tests: {prepared.reference.result}"
        yield Fault("reference_fails", cause, None)
    elif prepared.is_too_tight:
        yield Fault("too_slow", "the reference solution needs more time than `timeout` gives", None)
