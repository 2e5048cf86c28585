"""Problems made ready to give rewards, kept between calls within a bound."""

from __future__ import annotations

import functools
import hashlib
import marshal
import os
import re
import threading
import warnings
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from codeeval._extraction import parse_mode
from codeeval._grading.grader import Grader
from codeeval._grading.prepared import BrokenProblem
from codeeval._grading.verdict import Verdict
from codeeval._rewards.rows import plain, problem_in
from evalbase.errors import InputError
from problems.catalog import load_problems, set_of
from problems.problem import CallExamples, CodeTests, Problem, ProblemSet, StdioExamples
from sandbox.errors import HarnessError
from sandbox.sandbox import Sandbox

_MAX_TASKS = 2048
# Of the rows as they came. Made ready, they take a few times as much.
_MAX_ROW_BYTES = 64 * 2**20
_MAX_SETS = 8
_ASSERT = re.compile(r"^(?=assert\b)", re.MULTILINE)
_NEXT_STATEMENT = re.compile(r"\n[^\s#)\]}]")
# The last version without back-references, which would make equal rows differ in their bytes.
_CANONICAL_MARSHAL = 2
_UNSEALED = (
    "its tests have to run in the answer's own process, where a model can learn to forge a pass. "
    "Leave it out of the training set, or pass allow_unsealed=True"
)

problem_set = functools.lru_cache(_MAX_SETS)(load_problems)


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """How rewards are given. Plain values only, so that a reward function can be pickled."""

    problems: str | None = None
    extract: str = "chat"
    partial_credit: bool = False
    allow_unsealed: bool = False
    timeout: float | str | None = None
    memory: int | str | None = None
    workers: int | None = None

    def __post_init__(self) -> None:
        parse_mode(self.extract)
        for name in ("partial_credit", "allow_unsealed"):
            # The text "false" in a trainer's config would otherwise switch it on.
            if getattr(self, name) not in (True, False):
                raise InputError(f"{name} must be True or False, not {getattr(self, name)!r}")


class Task:
    """One problem, and its cases if they earn credit. Safe to share between threads."""

    def __init__(self, problem: Problem, its_set: ProblemSet, sandbox: Sandbox, options: Options) -> None:
        self.problem = problem
        self.cases = _cases_of(problem) if options.partial_credit else []
        parts = replace(its_set, problems={part.task_id: part for part in (problem, *self.cases)})
        # One case by itself may well be passed by doing nothing, so only the whole is vetted.
        self._grader = Grader(parts, sandbox, options.timeout, options.memory, refuses_flawed=False)
        self._allow_unsealed = options.allow_unsealed
        self._is_vetted = False

    def vet(self, label: str) -> None:
        """Refuse a problem whose rewards would mislead."""
        if self._is_vetted:
            return
        prepared = self._grader.prepare(self.problem.task_id)
        if prepared.flaw and not isinstance(prepared, BrokenProblem):
            raise InputError(prepared.flaw, label)
        if prepared.is_weak:
            warnings.warn(f"{label}: an answer that does nothing passes its tests", stacklevel=1)
        if prepared.reference and not prepared.reference.passed:
            warnings.warn(
                f"{label}: the reference solution fails its own tests: {prepared.reference.result}",
                stacklevel=1,
            )
        elif prepared.is_too_tight:
            warnings.warn(
                f"{label}: the reference solution needs more time than `timeout` gives", stacklevel=1
            )
        self._is_vetted = True

    def judge(self, part: Problem, program: str, label: str) -> Verdict:
        prepared = self._grader.prepare(part.task_id)
        if not (prepared.sealed or self._allow_unsealed):
            raise InputError(_UNSEALED, label)
        verdict = self._grader.judge(part.task_id, program)
        if verdict.passed is None:
            raise HarnessError(f"{label}: {verdict.result}")
        if verdict.passed and not (verdict.sealed or self._allow_unsealed):
            raise InputError(_UNSEALED, label)
        return verdict


def _cases_of(problem: Problem) -> list[Problem]:
    """One problem for each case. Empty if the tests cannot be split, as a `check` function cannot."""
    tests = problem.tests
    parts: list[CallExamples | CodeTests | StdioExamples] = []
    if isinstance(tests, StdioExamples):
        pairs = zip(tests.inputs, tests.outputs, strict=True)
        parts += [replace(tests, inputs=[given], outputs=[outputs]) for given, outputs in pairs]
    elif isinstance(tests, CallExamples):
        calls = zip(tests.arguments, tests.results, strict=True)
        parts += [replace(tests, arguments=[arguments], results=[result]) for arguments, result in calls]
    elif isinstance(tests, CodeTests) and not tests.needs_check_call:
        setup, *asserts = _ASSERT.split(tests.source)
        # A statement between two asserts would make the later one depend on what came before.
        if not any(map(_NEXT_STATEMENT.search, asserts)):
            parts += [CodeTests(source=setup + line) for line in asserts]
    if len(parts) < 2:
        return []
    return [
        replace(problem, task_id=f"{problem.task_id}, case {number}", tests=part)
        for number, part in enumerate(parts, 1)
    ]


class _Cache:
    """Drops what was used longest ago."""

    def __init__(self) -> None:
        self._tasks: OrderedDict[object, tuple[Task, int]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: object, size: int, make: Callable[[], Task]) -> Task:
        with self._lock:
            if key not in self._tasks:
                self._tasks[key] = make(), size
                self._bytes += size
            self._tasks.move_to_end(key)
            while len(self._tasks) > 1 and (len(self._tasks) > _MAX_TASKS or self._bytes > _MAX_ROW_BYTES):
                self._bytes -= self._tasks.popitem(last=False)[1][1]
            return self._tasks[key][0]


# By process, since a fork may come while another thread is half way through a change.
_caches: dict[int, _Cache] = {}


def task_in_set(name: str, task_id: object, sandbox: Sandbox, options: Options) -> Task:
    problems = problem_set(name)
    problem = problems.find(plain(task_id))
    if problem is None:
        example = next(iter(problems.problems))
        raise InputError(
            f"task_id {str(task_id)[:100]!r} is not in {problems.name}, whose ids look like {example!r}"
        )
    make = functools.partial(Task, problem, problems, sandbox, options)
    return _cache().get((name, problem.task_id, sandbox, options), 0, make)


def task_in_row(fields: Mapping[str, Any], sandbox: Sandbox, options: Options) -> Task:
    row = plain(fields)
    content = marshal.dumps(row, _CANONICAL_MARSHAL)

    def make() -> Task:
        found = problem_in(row)
        return Task(found.problem, set_of(found.layout, "", {}), sandbox, options)

    return _cache().get((hashlib.sha256(content).digest(), sandbox, options), len(content), make)


def _cache() -> _Cache:
    return _caches.setdefault(os.getpid(), _Cache())
