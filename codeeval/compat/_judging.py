"""What every drop-in asks of the engine: verdicts in input order, none of them the harness's own failure."""

from __future__ import annotations

import json
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from codeeval._exams.examiner import Examiner
from codeeval._scoring.batch import Batch
from codeeval._scoring.caveats import listed, warnings_for
from codeeval._scoring.score import Tally, parse_ks
from codeeval._stats import pass_at_k
from codeeval._verdict import Verdict
from problems.errors import InputError
from problems.problem import CodeTests, Problem, ProblemSet
from problems.samples import MAX_SAMPLE_CHARS, Sample
from sandbox.errors import HarnessError

Ks = int | str | Iterable[int]


class IncompleteSamples(InputError, AssertionError):
    """Also an AssertionError, which is what callers of the peers catch."""


class Judged(NamedTuple):
    task_id: str
    fields: dict[str, Any]
    verdict: Verdict


def judge_all(examiner: Examiner, samples: Iterable[Sample], output: Path | None = None) -> list[Judged]:
    """Every sample is read before the first one runs. With an `output`, an interrupted run resumes."""
    journal = None if output is None else output.with_name(f"{output.name}.journal")
    batch = Batch(json.dumps(examiner.conditions()).encode())
    is_finished = False
    try:
        part = batch.add(samples)
        if not part.rows:
            raise InputError("there are no samples to score")
        batch.judge_all(examiner, journal, resume=journal is not None, progress=journal is not None)
        judged = [
            Judged(task_id, fields, _sound(task_id, verdict))
            for task_id, _, fields, verdict in batch.results(part)
        ]
        is_finished = True
    finally:
        batch.close(is_finished=is_finished)
    _warn(examiner, judged)
    return judged


def judge_one(examiner: Examiner, sample: Sample) -> Verdict:
    task_id = sample.problem.task_id
    verdict = _sound(task_id, examiner.judge(task_id, sample.program))
    _warn(examiner, [Judged(task_id, sample.fields, verdict)])
    return verdict


def sample_of(problem: Problem, text: str, *, is_whole: bool) -> Sample:
    return Sample(problem, checked_text(text), is_whole, {})


def checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"a sample must be text, not {type(text).__name__}")
    if len(text) > MAX_SAMPLE_CHARS:
        raise InputError(f"a sample is longer than the limit of {MAX_SAMPLE_CHARS:,} characters")
    return text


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


def pass_rates(outcomes: Iterable[tuple[object, bool | None]], k: Ks) -> dict[str, float]:
    """From each sample's task and whether it passed. As in every peer, a k that some task cannot fill is left out."""
    attempts: Counter[object] = Counter()
    passes: Counter[object] = Counter()
    for task, passed in outcomes:
        attempts[task] += 1
        passes[task] += bool(passed)
    return {
        f"pass@{size}": fmean(pass_at_k(count, passes[task], size) for task, count in attempts.items())
        for size in parse_ks(k)
        if size <= min(attempts.values())
    }


def _sound(task_id: str, verdict: Verdict) -> Verdict:
    if verdict.passed is None:
        raise HarnessError(f"{task_id}: {verdict.result}")
    return verdict


def _warn(examiner: Examiner, judged: list[Judged]) -> None:
    """The peers' results have no place for these."""
    tally = Tally()
    for task_id, _, verdict in judged:
        tally.add(task_id, verdict)
    isolation = examiner.sandbox.settings["isolation"]
    for text in (*examiner.problems.warnings, *warnings_for(tally, examiner.exams, isolation)):
        warnings.warn(text.replace("--packages ", "CODEEVAL_PACKAGES="), stacklevel=4)
