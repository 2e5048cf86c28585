"""What a problem is, whichever format it came in."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True, kw_only=True)
class Problem:
    """A function to write, and test code that calls it."""

    task_id: str
    prompt: str
    """What a completion continues."""
    entry_point: str
    test: str
    """Defines `check`, which takes the function."""
    reference: str | None
    """A whole program that is meant to pass."""


@dataclass(frozen=True, slots=True)
class ProblemSet:
    name: str
    problems: Mapping[str, Problem]
    cpu_seconds: float
    """The time limit that the set's published scores use."""
    _by_folded_id: dict[str, Problem] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        folded = {task_id.strip().casefold(): problem for task_id, problem in self.problems.items()}
        object.__setattr__(self, "_by_folded_id", folded if len(folded) == len(self.problems) else {})

    def find(self, task_id: object) -> Problem | None:
        """An id may be given as a number, or in another letter case."""
        text = str(task_id)
        return self.problems.get(text) or self._by_folded_id.get(text.strip().casefold())

    def sha256(self) -> str:
        """Of what decides verdicts, so that it is the same however the file was saved or ordered."""
        digests = sorted(map(fingerprint, self.problems.values()))
        return hashlib.sha256(b"".join(digests)).hexdigest()


def fingerprint(problem: Problem) -> bytes:
    parts = (problem.task_id, problem.prompt, problem.entry_point, problem.test, problem.reference)
    return hashlib.sha256(ascii(parts).encode()).digest()
