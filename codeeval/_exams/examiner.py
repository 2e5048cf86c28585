"""Judges programs against a problem set, preparing each problem when it is first needed."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import Any
from weakref import WeakKeyDictionary

from codeeval._exams import Exam, SuiteRules, prepare_exam
from codeeval._exams.budget import AUTO, make_budget
from codeeval._lanes import run_in_lanes
from codeeval._verdict import Verdict
from evalbase.cli.progress import progress_bar
from evalbase.errors import InputError
from evalbase.version import __version__
from problems.problem import InputSuites, ProblemSet
from sandbox.facade import Sandbox, run_job
from sandbox.limits import Limits, limits_as_dict
from sandbox.locks import ForkSafeLock
from sandbox.pool import KNOWN_GOOD

_proven_limits: WeakKeyDictionary[Sandbox, set[Limits]] = WeakKeyDictionary()


class Examiner:
    """Safe to share between threads."""

    def __init__(
        self,
        problems: ProblemSet,
        sandbox: Sandbox,
        timeout: float | str | None,
        memory: int | str | None,
        rules: SuiteRules | None = None,
    ) -> None:
        self.problems = problems
        self.sandbox = sandbox
        self.exams: dict[str, Exam] = {}
        self._budget = make_budget(timeout, memory, problems)
        self._rules = rules or SuiteRules()
        self._locks: dict[str, ForkSafeLock] = {}
        self._has_suites = any(
            isinstance(problem.tests, InputSuites) for problem in problems.problems.values()
        )

    def judge(self, task_id: str, program: str) -> Verdict:
        return self.exam(task_id).judge(program)

    def in_working_order(self, task_ids: list[str], progress: bool) -> list[str]:
        """A few of EvalPlus's tasks take a minute, and would leave the other workers idle if they came last."""
        if not self._has_suites:
            return task_ids
        with progress_bar(len(task_ids), 0, "reference solutions", shown=progress) as advance:

            def prepare(task_id: str, _: None) -> None:
                self.exam(task_id)
                advance()

            run_in_lanes({task_id: [None] for task_id in task_ids}, self.sandbox.workers, prepare)
        return sorted(task_ids, key=lambda task_id: -self.exams[task_id].expected_seconds)

    def exam(self, task_id: str) -> Exam:
        with self._locks.setdefault(task_id, ForkSafeLock()):
            if task_id not in self.exams:
                self.check_limits()
                problem = self.problems.problems[task_id]
                self.exams[task_id] = prepare_exam(self.sandbox, problem, self._budget, self._rules)
        return self.exams[task_id]

    def check_limits(self) -> None:
        """Raises InputError if no program at all could pass under them."""
        _check_limits(self.sandbox, self._budget.fixed)

    def conditions(self) -> dict[str, Any]:
        """All that decides a verdict besides the problem and the sample."""
        return {
            "timeout": AUTO if self._budget.is_auto else self._budget.fixed.cpu_seconds,
            "limits": limits_as_dict(self._budget.fixed),
            **({"suites": asdict(self._rules)} if self._has_suites else {}),
            **self.sandbox.settings,
            "version": __version__,
        }


def _check_limits(sandbox: Sandbox, limits: Limits) -> None:
    proven = _proven_limits.setdefault(sandbox, set())
    if limits not in proven:
        outcome = run_job(sandbox, replace(KNOWN_GOOD, limits=limits))
        if not outcome.passed:
            raise InputError(
                f"--timeout or --memory is too low: a one-line program ended as {outcome.status}"
            )
        proven.add(limits)
