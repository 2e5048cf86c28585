"""From answers to rewards, on all the workers at once."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from codeeval._extraction import extracted, parse_mode
from codeeval._grading.scheduler import Scheduler
from codeeval._grading.verdict import Verdict
from codeeval._rewards.tasks import Options, Task, task_in_row, task_in_set
from evalbase.errors import InputError
from problems.samples import MAX_SAMPLE_CHARS, Sample
from sandbox.outcome import Status
from sandbox.sandbox import Sandbox

_Attempt = tuple[Task, str]


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    label: str
    """How errors name its row."""
    row: Mapping[str, Any]
    """Holds the tests, or only a `task_id` if there is a `problem_set`."""
    problem_set: str | None = None


def rewards_for(answers: Sequence[Answer], options: Options) -> list[float]:
    """Every problem is checked before the first answer runs, and each distinct program runs once."""
    sandbox = Sandbox.shared(options.workers)
    attempts = [_attempt(answer, sandbox, options) for answer in answers]
    labels = {task: answer.label for (task, _), answer in zip(attempts, answers, strict=True)}
    scheduler = Scheduler(sandbox.workers)
    scheduler.run(labels.items(), Task.vet)
    verdicts = scheduler.run(attempts, lambda task, program: task.judge(task.problem, program, labels[task]))
    for task, program in dict.fromkeys(attempts):
        _hint(verdicts[task][program])
    cases = (
        (task, (number, program))
        for task, program in attempts
        if verdicts[task][program].status not in (Status.PASSED, Status.SYNTAX_ERROR)
        for number in range(len(task.cases))
    )
    by_case = scheduler.run(cases, lambda task, case: task.judge(task.cases[case[0]], case[1], labels[task]))

    def reward(task: Task, program: str) -> float:
        verdict = verdicts[task][program]
        if verdict.passed:
            return 1.0
        if options.partial_credit and verdict.tests_total:
            return _share(verdict.tests_passed or 0, verdict.tests_total)
        if (0, program) not in by_case.get(task, ()):
            return 0.0
        passes = (by_case[task][number, program].passed for number in range(len(task.cases)))
        return _share(sum(map(bool, passes)), len(task.cases))

    return [reward(*attempt) for attempt in attempts]


def _attempt(answer: Answer, sandbox: Sandbox, options: Options) -> _Attempt:
    try:
        if len(answer.text) > MAX_SAMPLE_CHARS:
            raise InputError(f"the answer is longer than the limit of {MAX_SAMPLE_CHARS:,} characters")
        if answer.problem_set is None:
            task = task_in_row(answer.row, sandbox, options)
        else:
            task = task_in_set(answer.problem_set, answer.row["task_id"], sandbox, options)
    except InputError as error:
        raise InputError(error.cause if answer.problem_set is None else str(error), answer.label) from None
    [sample] = extracted([Sample(task.problem, answer.text, False, {})], parse_mode(options.extract))
    return task, sample.program


def _share(passed: int, total: int) -> float:
    """Of a program that has failed the tests as a whole, and so never earns all the credit."""
    return min(passed, total - 1) / total


def _hint(verdict: Verdict) -> None:
    # The module's name stays out: a model invents names without end, and Python remembers each warning.
    if verdict.missing_module:
        warnings.warn(
            "An answer imports a module that the sandbox lacks, and fails. Answers see the standard library and "
            "numpy; CODEEVAL_PACKAGES names more.",
            stacklevel=1,
        )
