"""What a reference solution gives for EvalPlus's inputs: computed in the sandbox, and cached as JSON."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from codeeval._grading.cache import Entry
from codeeval._grading.prepared import ProblemError, driven, packed
from problems.problem import Problem
from sandbox.job import Job
from sandbox.limits import Limits
from sandbox.sandbox import Sandbox, run_job

_SECONDS = 300.0
_LEAST_MEMORY_BYTES = 4 * 2**30


@dataclass(frozen=True, slots=True)
class Expectations:
    replies: list[str]
    """As the reference sent them: a large value is a digest."""
    seconds: list[float]


def compute(
    sandbox: Sandbox, problem: Problem, inputs: list[Any], limits: Limits, in_full: bool
) -> Expectations:
    data = {"inputs": packed(inputs), "limits": [_SECONDS] * len(inputs), "start": 0, "timed": True}
    tests = driven("suites", "record", problem.entry_point, {**data, "in_full": in_full or []})
    memory = max(limits.memory_bytes, _LEAST_MEMORY_BYTES)
    limits = replace(limits, cpu_seconds=_SECONDS, wall_seconds=2 * _SECONDS, memory_bytes=memory)
    outcome = run_job(sandbox, Job(problem.reference or "", limits, tests))
    if not outcome.passed:
        details = ": ".join(filter(None, [outcome.failing_call, outcome.exception, outcome.message]))
        raise ProblemError(
            f"the reference solution ended as {outcome.status}: {details}", outcome.missing_module
        )
    return Expectations(*outcome.results)


def cached(
    sandbox: Sandbox, problem: Problem, suite: str, inputs: list[Any], limits: Limits, in_full: bool
) -> Expectations:
    entry = Entry("expected", problem, suite, sandbox)
    with suppress(TypeError):
        if fields := entry.read():
            return Expectations(**fields)
    expectations = compute(sandbox, problem, inputs, limits, in_full)
    entry.write(
        {"replies": expectations.replies, "seconds": [round(time, 4) for time in expectations.seconds]}
    )
    return expectations
