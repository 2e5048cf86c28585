"""A problem that is ready to judge programs, and what every kind of tests needs to become one."""

from __future__ import annotations

import base64
import functools
import marshal
import re
from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from codeeval._grading.verdict import Verdict, harness_error
from problems.problem import Problem
from sandbox.bootstrap import MARSHAL_VERSION
from sandbox.job import ENTRY_POINT_ALIAS, Tests
from sandbox.limits import Limits

# What a reference decides must not depend on the user's time limit.
_REFERENCE_SECONDS = 20.0
_FUTURE_IMPORT = re.compile(r"(?:^|;)[ \t]*from[ \t]+__future__\b", re.MULTILINE)
_NAMES_BY_LIBRARY = {"numpy": r"\b(?:np|numpy)\b", "sortedcontainers": r"\bSorted(?:Dict|List|Set)\b"}


class Run(NamedTuple):
    verdict: Verdict
    report: dict[str, Any]
    """How far a sealed run was from plain values and plain calls."""
    results: tuple[Any, ...] = ()


class Findings(NamedTuple):
    """What preparing a problem showed of it, as `PreparedProblem` describes each."""

    reference: Verdict | None
    flaw: str | None
    is_weak: bool
    is_too_tight: bool


class PreparedProblem(ABC):
    """Made once for each problem, from its own text and reference solution. A sample has no say in it."""

    reference: Verdict | None = None
    """How the problem's own solution fared under generous limits, if it was run."""
    is_too_tight: bool = False
    """Whether that solution needs more time than samples get."""
    expected_seconds: float = 0.0
    """How long a right program is likely to take, where that is known before one runs."""
    sealed: bool = True
    """Whether the tests run out of a program's reach."""
    flaw: str | None = None
    """If the problem cannot judge: the cause and its remedy."""
    is_weak: bool = False
    """Whether an answer that does nothing passes, though the tests do fail other programs."""
    explains_failures: bool = True
    """Whether a program that has failed may run again, only to learn more about why."""

    @property
    def usual_seconds(self) -> float | None:
        """The CPU time in which the reference passed, if it did."""
        return self.reference.cpu_seconds if self.reference and self.reference.passed else None

    @abstractmethod
    def judge(self, program: str) -> Verdict:
        """Raises ProblemError if the problem turns out to be unable to judge."""


class ProblemError(Exception):
    """The problem's own reference or checker failed, so there is no verdict on the sample."""

    def __init__(
        self, cause: str, missing_module: str | None = None, reference: Verdict | None = None
    ) -> None:
        """`reference` is the verdict on the problem's own solution, if that has run."""
        super().__init__(cause)
        self.reference = reference
        self.verdict = harness_error(cause, missing_module)


class BrokenProblem(PreparedProblem):
    def __init__(self, error: ProblemError) -> None:
        self._verdict = error.verdict
        self.flaw = str(error)
        self.reference = error.reference

    def judge(self, program: str) -> Verdict:
        return self._verdict


def generous(limits: Limits) -> Limits:
    return replace(limits, cpu_seconds=max(limits.cpu_seconds, _REFERENCE_SECONDS), wall_seconds=None)


def preamble_for(problem: Problem, program: str) -> str:
    """A library is left out where it is not used, since an interpreter may lack it."""
    return "\n".join(
        line
        for line in problem.preamble
        if all(
            library not in line or re.search(names, program) for library, names in _NAMES_BY_LIBRARY.items()
        )
    )


def with_preamble(problem: Problem, program: str) -> str:
    """As one text, for tests that may read the program's source."""
    program = program.removeprefix("\ufeff")
    preamble = preamble_for(problem, program)
    # A future import has to come first, and a program that has one brings its own imports.
    return f"{preamble}\n{program}" if preamble and not _FUTURE_IMPORT.search(program) else program


def packed(values: list[Any]) -> str:
    return base64.b64encode(marshal.dumps(values, MARSHAL_VERSION)).decode()


def driven(driver: str, function: str, entry_point: str | None, data: dict[str, Any]) -> Tests:
    """Tests that consist of one function of a module in `drivers`."""
    call = f"{function}(__batch__({ENTRY_POINT_ALIAS}, __data__), __data__, __results__)"
    source = f"{source_of('drivers', driver)}\n{call}"
    return Tests(source=source, entry_point=entry_point, data=data, is_harmless=True)


@functools.cache
def source_of(package: str, module: str) -> str:
    """Of a module of ours that is sent to the sandbox as text."""
    return (Path(__file__).parent / package / f"{module}.py").read_text(encoding="utf-8")
