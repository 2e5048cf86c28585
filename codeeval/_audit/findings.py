"""Vets one row as the rewards would, and then tries its own solutions as answers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, Literal, NamedTuple

from codeeval._audit.contradictions import contradiction_in
from codeeval._audit.row import Row
from codeeval._grading.verdict import Verdict, cause_of
from codeeval._rewards.faults import Fault, Kind
from codeeval._rewards.options import Options
from codeeval._rewards.rows import by_name, fields_of, has_tests, is_labelled_code, member, plain
from codeeval._rewards.solutions import solutions_in
from codeeval._rewards.task import Task, task_of
from evalbase.errors import InputError
from problems.problem import StdioExamples
from sandbox.outcome import Status
from sandbox.sandbox import Sandbox

# Sets that were gathered from contests have some solutions that are wrong, or for Python 2.
MAX_SOLUTIONS = 5

_ID_COLUMNS = ("task_id", "problem_id", "question_id", "id", "hash_id", "name")
_MAX_ID_CHARS, _MAX_CAUSE_CHARS = 100, 500


class Finding(NamedTuple):
    status: Literal["clean"] | Kind
    cause: str | None
    id: str | None
    is_solved: bool = False
    """Whether one of the row's own solutions passed."""

    @property
    def is_kept(self) -> bool:
        return self.status in ("clean", "not_code")


def finding_for(row: Row, sandbox: Sandbox, options: Options) -> Finding:
    """A failure of the host raises, and so is never held against a row."""
    name = None
    try:
        columns = by_name(row.columns())
        name = _id_of(columns)
        fields = plain(fields_of(columns))
    except InputError as error:
        return Finding("unreadable", error.cause[:_MAX_CAUSE_CHARS], name)
    if not has_tests(fields) and "answer" in columns and not is_labelled_code(fields):
        return Finding("not_code", None, name)
    task = task_of(fields, sandbox, options)
    fault, is_solved = (task, False) if isinstance(task, Fault) else _examined(task, columns)
    if fault is None:
        return Finding("clean", None, name, is_solved)
    return Finding(fault.kind, None if fault.kind == "not_code" else fault.cause[:_MAX_CAUSE_CHARS], name)


def _examined(task: Task, columns: Mapping[str, Any]) -> tuple[Fault | None, bool]:
    # Vetting knows only the first solution, and here another may still pass.
    if faults := [fault for fault in task.vet() if fault.kind not in ("reference_fails", "too_slow")]:
        return faults[0], False
    failures = []
    for program in islice(_programs(task, columns), MAX_SOLUTIONS):
        verdict = task.judge(program)
        if isinstance(verdict, Fault):
            return verdict, False
        if verdict.passed:
            return None, True
        failures.append(verdict)
    if cause := contradiction_in(task.problem):
        return Fault("passed_by_nothing", cause), False
    return _fault_of(failures) if failures else None, False


def _programs(task: Task, columns: Mapping[str, Any]) -> Iterator[str]:
    reference = task.problem.reference or ""
    seen = {reference.strip()}
    if reference:
        yield reference
    for solution in solutions_in(columns):
        if solution.strip() not in seen:
            seen.add(solution.strip())
            # A function needs the problem's own code before it, and must lose its demonstration.
            is_script = isinstance(task.problem.tests, StdioExamples)
            yield solution if is_script else task.program_in(f"```python\n{solution}\n```")


def _fault_of(failures: list[Verdict]) -> Fault:
    whose = "its solution fails" if len(failures) == 1 else f"none of {len(failures)} solutions passes"
    slow = next((verdict for verdict in failures if verdict.status is Status.TIMEOUT), None)
    verdict = slow or failures[0]
    details = filter(None, [whose, verdict.failing_test, verdict.status.value, cause_of(verdict)])
    return Fault("too_slow" if slow else "reference_fails", ": ".join(details))


def _id_of(columns: Mapping[str, Any]) -> str | None:
    names = (*map(columns.get, _ID_COLUMNS), member(columns.get("extra_info"), "task_id"))
    for name in names:
        if isinstance(name, str) or (isinstance(name, int) and abs(name) < 2**64):
            return str(name)[:_MAX_ID_CHARS]
    return None
