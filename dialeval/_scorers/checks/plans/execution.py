"""Runs a plan in the sandbox to learn which actions it takes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from codeeval import Limits, Sandbox
from dialeval._scorers.sandboxing import raise_on_harness_error
from dialeval._worlds.simulator import Step

MAX_STEPS = 1000
MAX_ARGUMENT_CHARS = 500
_LIMITS = Limits(cpu_seconds=1, wall_seconds=3, memory_bytes=256 * 2**20, output_bytes=2**20)


class PlanFailed(Exception):
    """The plan did not run to its end. The fault is the reply's."""


def steps_of(
    source: str, actions: Iterable[str], readings: Mapping[str, object], sandbox: Sandbox
) -> list[Step]:
    """Each call has a new process. The plan controls what comes back, so that is validated."""
    outcome = sandbox.run_calls(_guest(), "run", [(source, list(actions), dict(readings))], limits=_LIMITS)
    if not raise_on_harness_error(outcome).passed:
        raise PlanFailed(outcome.exception or outcome.status.value)
    (returned,) = outcome.results
    if not isinstance(returned, list) or not all(map(_is_step, returned)):
        raise PlanFailed("not a list of actions")
    if len(returned) > MAX_STEPS:
        raise PlanFailed(f"too many actions; the limit is {MAX_STEPS:,}")
    return [Step(*map(_cut, step)) for step in returned]


def _cut(argument: Any) -> Any:
    return argument[:MAX_ARGUMENT_CHARS] if isinstance(argument, str) else argument


def _is_step(step: object) -> bool:
    if not isinstance(step, list) or len(step) != 3:
        return False
    action, target, value = step
    is_small = isinstance(value, (int, float)) and abs(value) < 10**12
    return isinstance(action, str) and isinstance(target, str) and (is_small or isinstance(value, str))


@cache
def _guest() -> str:
    return Path(__file__).with_name("guest.py").read_text(encoding="utf-8")
