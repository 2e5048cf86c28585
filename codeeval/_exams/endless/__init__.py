"""Spares a program's whole time limit where one of its loops can be proved never to end.

A program first gets a glance: a small part of its limit, within which nearly all are done. One that is not is run
again as a trial, with its loops watched. Unless that proves a loop endless, it then runs under its whole limit.
So every verdict but a proved timeout comes from the program as it was written.
"""

from __future__ import annotations

from dataclasses import replace

from codeeval._exams.endless.states import EndlessLoop
from codeeval._exams.exam import source_of
from codeeval._verdict import Verdict, verdict_from
from sandbox.facade import Sandbox, run_job
from sandbox.guest.preloaded import PRELOADED
from sandbox.guest.status import Status
from sandbox.job import Job, Tests, imports_only_preloaded
from sandbox.limits import Limits, limits_as_dict

_GLANCE_SECONDS = 0.03
# Under a limit of fewer glances there is little to spare.
_LEAST_GLANCES = 5


def judge_sparingly(sandbox: Sandbox, source: str, limits: Limits, tests: Tests, usual: float) -> Verdict:
    """`usual` is the CPU time that a right program takes, or 0 if that is not known."""

    def run(program: str, seconds: float | None = None) -> Verdict:
        allowed = limits if seconds is None else _shortened(limits, seconds)
        return verdict_from(run_job(sandbox, Job(program, allowed, tests)), sealed=tests.sealed)

    glance = max(_GLANCE_SECONDS, 2 * usual)
    if limits.cpu_seconds < _LEAST_GLANCES * glance or not _can_be_tried(source, tests):
        return run(source)
    verdict = run(source, glance)
    if verdict.status is not Status.TIMEOUT:
        return verdict
    trial = run(_trial_of(source), 2 * glance)
    if trial.status is not Status.EARLY_EXIT or trial.exception != EndlessLoop.__name__:
        return run(source)
    return replace(
        verdict,
        failing_call=trial.failing_call,
        returned=None,
        failing_test=trial.failing_test,
        endless_loop=trial.result.removeprefix("failed: "),
    )


def _can_be_tried(source: str, tests: Tests) -> bool:
    """Tests with threads or alarms could end a loop from outside, or give up on it and go on."""
    texts = (source, tests.setup, tests.source)
    return tests.sealed and "while" in source and all(map(imports_only_preloaded, texts))


def _shortened(limits: Limits, seconds: float) -> Limits:
    wall_seconds = min(limits_as_dict(limits)["wall_seconds"], _LEAST_GLANCES * seconds)
    return replace(limits, cpu_seconds=seconds, wall_seconds=wall_seconds)


def _trial_of(source: str) -> str:
    return (
        "__states__, __loops__ = {}, {}\n"
        f"exec({source_of('endless', 'states')!r}, __states__)\n"
        f"exec({source_of('endless', 'loops')!r}, __loops__)\n"
        "__watch__ = __states__['watch']\n"
        f"exec(__loops__['watched']({source!r}, {sorted(PRELOADED)!r}))\n"
    )
