"""What every drop-in asks of the engine: verdicts in input order, none of them the harness's own failure."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from codeeval._grading.grader import Grader
from codeeval._grading.verdict import Verdict
from codeeval._scoring.batch import Batch
from codeeval._scoring.caveats import caveats
from codeeval._scoring.tally import Tally
from evalbase.errors import InputError, Setting, spelt
from evalbase.stats.pass_at_k import Ks, parse_ks
from evalbase.text import listed
from problems.problem import CodeTests, Problem, ProblemSet
from problems.samples import MAX_SAMPLE_CHARS, Sample
from sandbox.errors import HarnessError


class IncompleteSamples(InputError, AssertionError):
    """Also an AssertionError, which is what callers of the peers catch."""


class Judged(NamedTuple):
    task_id: str
    fields: dict[str, Any]
    verdict: Verdict


def judge_all(grader: Grader, samples: Iterable[Sample], output: Path | None = None) -> list[Judged]:
    """Every sample is read before the first one runs. With an `output`, an interrupted run resumes."""
    with Batch(grader) as batch:
        part = batch.add(samples)
        if not part.rows:
            raise InputError("there are no samples to score")
        batch.judge_all(output, resume=output is not None, progress=output is not None)
        judged, tally = [], Tally()
        for task_id, program, fields, verdict in batch.results(part):
            judged.append(Judged(task_id, fields, _unless_harness_error(task_id, verdict)))
            tally.add(task_id, verdict, program)
    _warn(grader, tally)
    return judged


def judge_one(grader: Grader, sample: Sample) -> Verdict:
    task_id = sample.problem.task_id
    verdict = _unless_harness_error(task_id, grader.judge(task_id, sample.program))
    tally = Tally()
    tally.add(task_id, verdict, sample.program)
    _warn(grader, tally)
    return verdict


def sample_of(problem: Problem, text: object, *, is_whole: bool) -> Sample:
    if not isinstance(text, str):
        raise InputError(f"a sample must be text, not {type(text).__name__}")
    if len(text) > MAX_SAMPLE_CHARS:
        raise InputError(f"a sample is longer than the limit of {MAX_SAMPLE_CHARS:,} characters")
    return Sample(problem, text, is_whole, {})


def problem_of_tests(task_id: str, tests: str) -> Problem:
    """For peers that are given test code alone. The tests take from a sample whatever names they need."""
    return Problem(task_id=task_id, prompt="", tests=CodeTests(source=tests))


def covering(problems: ProblemSet, samples: Iterable[Sample], complaint: str) -> Iterator[Sample]:
    """The same samples, and then an error if some problem has none."""
    missing = dict.fromkeys(problems.problems)
    for sample in samples:
        missing.pop(sample.problem.task_id, None)
        yield sample
    if missing:
        raise IncompleteSamples(f"{complaint} No sample for {listed(list(missing))}.")


def pass_rates(judged: Iterable[Judged], k: Ks, *, base: bool = False) -> dict[str, float]:
    """`base` goes by EvalPlus's base inputs alone. As in every peer, a k that some task cannot fill is left out."""
    tally = Tally()
    for task_id, _, verdict in judged:
        tally.add(task_id, verdict)
    estimates, _ = tally.estimates(parse_ks(k))
    if base:
        estimates = tally.base_estimates(list(estimates))
    return {f"pass@{size}": estimate.value for size, estimate in estimates.items()}


def _unless_harness_error(task_id: str, verdict: Verdict) -> Verdict:
    if verdict.passed is None:
        raise HarnessError(f"{task_id}: {verdict.result}")
    return verdict


def _warn(grader: Grader, tally: Tally) -> None:
    """The peers' results have no place for these."""
    for text in caveats(grader, tally):
        warnings.warn(spelt(text, _without_flags), stacklevel=4)


def _without_flags(setting: Setting) -> str:
    if setting.name == "extract":
        return f"take the code out of them first, or use `codeeval evaluate --extract {setting.value}`"
    if setting.name == "field":
        return ""
    return f"CODEEVAL_{setting.name.upper()}={setting.value}"
