"""From answers to rewards, on all the workers at once."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from codeeval._grading.scheduler import Scheduler
from codeeval._rewards.cache import task_in_row, task_in_set
from codeeval._rewards.faults import Fault
from codeeval._rewards.options import Options
from codeeval._rewards.rows import fields_of
from codeeval._rewards.skipping import count_skipped
from codeeval._rewards.task import Task
from evalbase.errors import InputError
from problems.samples import MAX_SAMPLE_CHARS
from sandbox.sandbox import Sandbox

_TOO_LONG = Fault("unreadable", f"the answer is longer than the limit of {MAX_SAMPLE_CHARS:,} characters")


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    label: str
    """How errors name its row."""
    row: Mapping[str, Any] | Fault
    """Holds the tests, or only a `task_id` if there is a `problem_set`."""
    problem_set: str | None = None


def row_or_fault(columns: Mapping[str, Any]) -> Mapping[str, Any] | Fault:
    try:
        return fields_of(columns)
    except InputError as error:
        return Fault("unreadable", error.cause)


def rewards_for(answers: Sequence[Answer], options: Options) -> list[float]:
    """For a trainer that needs a number for each. All answers to a skipped row get 0.0, and so no advantage."""
    return [
        0.0 if isinstance(each, Fault) else each for each in outcomes_for(answers, options, is_mixed=False)
    ]


def outcomes_for(answers: Sequence[Answer], options: Options, *, is_mixed: bool) -> list[float | Fault]:
    """A fault is raised, or with `skip_broken` warned of. In a mixed set, a row that is not about code is neither.

    Every problem is checked before the first answer runs.
    """
    sandbox = Sandbox.shared(options.workers)
    scheduler = Scheduler(sandbox.workers)

    def refusals(outcomes: Sequence[object]) -> list[tuple[str, Fault]]:
        found = [
            (answer.label, each)
            for answer, each in zip(answers, outcomes, strict=True)
            if isinstance(each, Fault) and not (is_mixed and each.kind == "not_code")
        ]
        if found and not options.skip_broken:
            raise found[0][1].error(found[0][0])
        return found

    tasks = [_task_for(answer, sandbox, options) for answer in answers]
    refusals(tasks)
    tasks = _vetted(tasks, answers, scheduler)
    refusals(tasks)
    outcomes = _judged(tasks, answers, scheduler)
    skipped = refusals(outcomes)
    if options.skip_broken:
        count_skipped(skipped, len(answers))
    return outcomes


def _task_for(answer: Answer, sandbox: Sandbox, options: Options) -> Task | Fault:
    if isinstance(answer.row, Fault):
        return answer.row
    if len(answer.text) > MAX_SAMPLE_CHARS:
        return _TOO_LONG
    if answer.problem_set is None:
        return task_in_row(answer.row, sandbox, options)
    return task_in_set(answer.problem_set, answer.row["task_id"], sandbox, options)


def _vetted(tasks: list[Task | Fault], answers: Sequence[Answer], scheduler: Scheduler) -> list[Task | Fault]:
    """A task that cannot give rewards becomes its fault."""
    pairs = zip(tasks, answers, strict=True)
    new = {task: answer.label for task, answer in pairs if isinstance(task, Task) and task.faults is None}
    scheduler.run(new.items(), lambda task, _: task.vet())
    for task, label in new.items():
        for fault in () if _refusal(task) else task.vet():
            warnings.warn(f"{label}: {fault.cause}", stacklevel=1)
    return [task if isinstance(task, Fault) else _refusal(task) or task for task in tasks]


def _refusal(task: Task) -> Fault | None:
    return next((fault for fault in task.vet() if fault.raises), None)


def _judged(
    tasks: list[Task | Fault], answers: Sequence[Answer], scheduler: Scheduler
) -> list[float | Fault]:
    """A fault that one answer brings to light holds for all of that row's, so that none gains by it."""
    program_in = functools.cache(Task.program_in)
    attempts = [
        task if isinstance(task, Fault) else (task, program_in(task, answer.text))
        for task, answer in zip(tasks, answers, strict=True)
    ]
    rewards = scheduler.run((each for each in attempts if not isinstance(each, Fault)), Task.reward)
    faults = {
        task: reward
        for task, each in rewards.items()
        for reward in each.values()
        if isinstance(reward, Fault)
    }
    return [
        each if isinstance(each, Fault) else faults.get(each[0]) or rewards[each[0]][each[1]]
        for each in attempts
    ]
