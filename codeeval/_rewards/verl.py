"""Reward functions as verl's reward managers call them."""

from __future__ import annotations

import numbers
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from codeeval._rewards.cache import problem_set
from codeeval._rewards.faults import Fault
from codeeval._rewards.grading import Answer, rewards_for, row_or_fault
from codeeval._rewards.options import Options
from codeeval._rewards.rows import is_null, member, text_of
from evalbase.errors import InputError, suggestion
from problems.named_sets import canonical_name
from sandbox.sandbox import Sandbox

_OPTIONS = tuple(field.name for field in fields(Options))
_TASK_ID = re.compile(r"[\w./-]+")
# By process, since a fork starts its own workers.
_announced: dict[int, object] = {}


def compute_score(
    data_source: Any, solution_str: str, ground_truth: Any, extra_info: Any = None, **options: Any
) -> float:
    """1.0 for an answer that passes its tests, else 0.0. `options` are the arguments of `CodeReward`.

    `ground_truth` holds the tests, or the id of a problem in the set that `problems`, or else `data_source`, names.
    A row that is wrong raises `InputError`, or with `skip_broken` gets 0.0 and a warning. A failure of the
    harness raises `HarnessError`.
    """
    return compute_score_batch([data_source], [solution_str], [ground_truth], [extra_info], **options)[0]


def compute_score_batch(
    data_sources: Sequence[Any],
    solution_strs: Sequence[str],
    ground_truths: Sequence[Any],
    extra_infos: Sequence[Any] | None = None,
    **options: Any,
) -> list[float]:
    """`compute_score` for a whole batch, as the `batch` reward manager of older releases of verl calls it."""
    chosen = _options(options)
    extras = [None] * len(solution_strs) if extra_infos is None else extra_infos
    rows = zip(data_sources, solution_strs, ground_truths, extras, strict=True)
    _announce(chosen)
    return rewards_for([_answer(chosen, *row) for row in rows], chosen)


def _announce(options: Options) -> None:
    """verl is silent when it ignores its config and runs answers itself, so say once that it has not."""
    sandbox = Sandbox.shared(options.workers)
    mine = object()
    if _announced.setdefault(os.getpid(), mine) is mine:
        about = f"isolation: {sandbox.settings['isolation']}, workers: {sandbox.workers}"
        print(f"codeeval is scoring verl's answers ({about})", file=sys.stderr, flush=True)


def _options(given: dict[str, Any]) -> Options:
    """Other keywords are ignored, since each version of verl adds its own."""
    for name in given.keys() - {*_OPTIONS, "prompts"}:
        if hint := suggestion(name, _OPTIONS):
            raise InputError(f"reward_kwargs: {name!r} is not an option{hint}")
    known = {name: given[name] for name in _OPTIONS if given.get(name) is not None}
    if "problems" in known:
        known["problems"] = os.fspath(known["problems"])
    return Options(**known)


def _answer(options: Options, source: Any, solution: Any, truth: Any, extra_info: Any) -> Answer:
    text = text_of(solution, "assistant")
    try:
        task_id = member(extra_info, "task_id")
        number = member(extra_info, "index") if task_id is None else task_id
    except InputError as error:
        return Answer(text, f"a row of {source}", Fault("unreadable", error.cause))
    label = f"a row of {source}" if number is None else f"row {number} of {source}"
    is_id = isinstance(truth, numbers.Integral) or (isinstance(truth, str) and _TASK_ID.fullmatch(truth))
    is_blank = is_null(truth) or (isinstance(truth, str) and not truth)
    if options.problems is None and not (is_id or is_blank):
        return Answer(text, label, row_or_fault({"ground_truth": truth, "extra_info": extra_info}))
    name = options.problems or canonical_name(str(source))
    if name is None:
        cause = (
            "its ground_truth holds no tests. If it is a problem's id, name the set in reward_kwargs.problems"
        )
        return Answer(text, label, Fault("not_code", cause))
    task_id = truth if task_id is None else task_id
    if is_id and (named := problem_set(name).find(truth)) and named is not problem_set(name).find(task_id):
        cause = f"its ground_truth names {named.task_id}, but its extra_info's task_id is {task_id!s:.100}"
        return Answer(text, label, Fault("unreadable", cause))
    return Answer(text, f"task {task_id!s:.100} of {source}", {"task_id": task_id}, name)
