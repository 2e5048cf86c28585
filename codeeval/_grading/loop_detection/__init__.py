"""Saves a program's whole time limit where one of its loops can be proved never to end.

A program first gets a short run, within which nearly all are done. One that is not gets an instrumented run,
with its loops watched. Unless that proves a loop endless, it then runs under its whole limit. So every verdict
but a proved timeout comes from the program as it was written.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from codeeval._grading.loop_detection.states import EndlessLoop
from codeeval._grading.prepared import Run, source_of
from sandbox.guest.preloaded import PRELOADED
from sandbox.job import Tests, imports_only_preloaded
from sandbox.limits import Limits, limits_as_dict
from sandbox.outcome import Status

_SHORT_RUN_SECONDS = 0.03
# Unless the limit is this many times the short run, the two extra runs cost about as much as they save.
_LEAST_RATIO = 5


def run_with_loop_detection(
    run: Callable[[str, Limits], Run], source: str, limits: Limits, tests: Tests, usual_seconds: float
) -> Run:
    """`run` is the ordinary run. `usual_seconds` is the CPU time of a right program, or 0 if that is not known."""
    short = max(_SHORT_RUN_SECONDS, 2 * usual_seconds)
    if limits.cpu_seconds < _LEAST_RATIO * short or not _can_be_watched(source, tests):
        return run(source, limits)
    first = run(source, _shortened(limits, short))
    if first.verdict.status is not Status.TIMEOUT:
        return first
    watched, _, results = run(_instrumented(source), _shortened(limits, 2 * short))
    if watched.status is not Status.EARLY_EXIT or watched.exception != EndlessLoop.__name__:
        return run(source, limits)
    proved = replace(
        first.verdict,
        failing_call=watched.failing_call,
        returned=None,
        failing_test=watched.failing_test,
        endless_loop=watched.message,
    )
    return first._replace(verdict=proved, results=results)


def _can_be_watched(source: str, tests: Tests) -> bool:
    """Tests with threads or alarms could end a loop from outside, or give up on it and go on."""
    texts = (source, tests.setup, tests.source)
    return tests.sealed and "while" in source and all(map(imports_only_preloaded, texts))


def _shortened(limits: Limits, seconds: float) -> Limits:
    wall_seconds = min(limits_as_dict(limits)["wall_seconds"], _LEAST_RATIO * seconds)
    return replace(limits, cpu_seconds=seconds, wall_seconds=wall_seconds)


def _instrumented(source: str) -> str:
    return (
        "__states__, __loops__ = {}, {}\n"
        f"exec({source_of('loop_detection', 'states')!r}, __states__)\n"
        f"exec({source_of('loop_detection', 'loops')!r}, __loops__)\n"
        "__watch__ = __states__['watch']\n"
        f"exec(__loops__['watched']({source!r}, {sorted(PRELOADED)!r}))\n"
    )
