"""From answers to rewards, on all the workers at once."""

from __future__ import annotations

import functools
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from codeeval._extracting import extracted, parse_mode
from codeeval._lanes import run_in_lanes
from codeeval._rewards.options import Options
from codeeval._rewards.tasks import Task, task_in_row, task_in_set
from codeeval._verdict import Verdict
from evalbase.errors import InputError
from problems.problem import Problem
from problems.samples import MAX_SAMPLE_CHARS, Sample
from sandbox.facade import Sandbox
from sandbox.guest.status import Status

Item = TypeVar("Item")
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
    verdicts: dict[_Attempt, Verdict] = {}
    passed_cases: defaultdict[_Attempt, list[bool]] = defaultdict(list)

    def judge_whole(task: Task, program: str) -> None:
        verdicts[task, program] = task.judge(task.problem, program, labels[task])

    def judge_case(task: Task, item: tuple[Problem, str]) -> None:
        passed_cases[task, item[1]].append(bool(task.judge(*item, labels[task]).passed))

    spread = functools.partial(_spread, sandbox.workers)
    spread(labels.items(), Task.vet)
    spread(dict.fromkeys(attempts), judge_whole)
    cases = []
    for (task, program), verdict in verdicts.items():
        _hint(verdict)
        if task.cases and not verdict.passed and verdict.status is not Status.SYNTAX_ERROR:
            passed_cases[task, program] = []
            cases += [(task, (case, program)) for case in task.cases]
    spread(cases, judge_case)
    return [1.0 if verdicts[attempt].passed else _share(passed_cases[attempt]) for attempt in attempts]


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


def _spread(workers: int, work: Iterable[tuple[Task, Item]], do: Callable[[Task, Item], None]) -> None:
    by_task: defaultdict[str, list[tuple[Task, Item]]] = defaultdict(list)
    for task, item in work:
        by_task[str(id(task))].append((task, item))
    if sum(map(len, by_task.values())) == 1:
        do(task, item)  # as verl asks, one at a time; a thread would cost more than it gains
    else:
        run_in_lanes(by_task, workers, lambda _, pair: do(*pair))


def _share(passed: list[bool]) -> float:
    """Of a program that has failed the tests as a whole, and so never earns all the credit."""
    return min(sum(passed), len(passed) - 1) / len(passed) if passed else 0.0


def _hint(verdict: Verdict) -> None:
    # The module's name stays out: a model invents names without end, and Python remembers each warning.
    if verdict.missing_module:
        warnings.warn(
            "An answer imports a module that the sandbox lacks, and fails. Answers see the standard library and "
            "numpy; CODEEVAL_PACKAGES names more.",
            stacklevel=1,
        )
