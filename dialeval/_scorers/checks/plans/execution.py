"""Runs a plan in the sandbox to learn which actions it takes."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from codeeval import Limits, Sandbox
from dialeval._scorers.sandboxing import raise_on_harness_error
from dialeval._worlds.simulator import Operation, Step, steps_for

MAX_STEPS = 1000
MAX_ARGUMENT_CHARS = 500
_LIMITS = Limits(cpu_seconds=1, wall_seconds=3, memory_bytes=256 * 2**20, output_bytes=2**20)


class PlanFailed(Exception):
    """The plan did not run to its end. The fault is the reply's."""


def steps_of(
    source: str, actions: Mapping[str, Operation], readings: Mapping[str, object], sandbox: Sandbox
) -> list[Step]:
    """Each call has a new process. The plan controls what comes back, so that is validated."""
    outcome = sandbox.run_calls(_guest(), "run", [(source, list(actions), dict(readings))], limits=_LIMITS)
    if not raise_on_harness_error(outcome).passed:
        raise PlanFailed(outcome.exception or outcome.status.value)
    (returned,) = outcome.results
    if not isinstance(returned, list) or not all(map(_is_call, returned)):
        raise PlanFailed("not a list of actions")
    steps = [
        step
        for action, given, named in returned[: MAX_STEPS + 1]
        for step in steps_for(
            _cut(action), _cut(given), {key: _cut(named[key]) for key in named}, actions.get(action)
        )
    ]
    if max(len(returned), len(steps)) > MAX_STEPS:
        raise PlanFailed(f"too many actions; the limit is {MAX_STEPS:,}")
    return steps


def _cut(argument: Any) -> Any:
    if isinstance(argument, list):
        return list(map(_cut, argument))
    return argument[:MAX_ARGUMENT_CHARS] if isinstance(argument, str) else argument


def _is_call(call: object) -> bool:
    match call:
        case [str(), list(given), dict(named)]:
            return all(isinstance(key, str) for key in named) and all(
                map(_is_argument, [*given, *named.values()])
            )
    return False


def _is_argument(argument: object) -> bool:
    if isinstance(argument, list):
        return all(isinstance(item, str) for item in argument)
    return isinstance(argument, str) or (isinstance(argument, (int, float)) and abs(argument) < 10**12)


@cache
def _guest() -> str:
    return Path(__file__).with_name("guest.py").read_text(encoding="utf-8")
