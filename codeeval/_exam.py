"""A problem made ready to judge programs: its tests, whether they are sealed, and its limits."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from codeeval._budget import Budget
from codeeval._verdict import Verdict, verdict_from
from problems.anatomy import Anatomy, dissect, shares_objects
from problems.problem import Problem
from sandbox.facade import Sandbox, run_job
from sandbox.guest.status import Status
from sandbox.job import ENTRY_POINT_ALIAS, Job, Tests
from sandbox.limits import Limits

# The reference decides whether a problem is sealed, and that must not depend on the user's time limit.
_REFERENCE_SECONDS = 20.0


@dataclass(frozen=True, slots=True)
class Exam:
    tests: Tests
    limits: Limits
    test_imports: dict[str, str]
    reference: Verdict | None = None
    """How the problem's own solution fared, under generous limits."""

    def judge(self, sandbox: Sandbox, program: str) -> Verdict:
        # Under human-eval a sample shares the tests' imports, and some samples pass only thanks to them.
        shared = (
            line for name, line in self.test_imports.items() if re.search(rf"\b{re.escape(name)}\b", program)
        )
        source = "\n".join([program, "", *shared])
        return verdict_from(run_job(sandbox, Job(source, self.limits, self.tests)), sealed=self.tests.sealed)


def prepare_exam(sandbox: Sandbox, problem: Problem, budget: Budget) -> Exam:
    """Only the problem's own text and reference solution have a say in this, never a sample."""
    anatomy = dissect(problem)
    seconds = max(budget.fixed.cpu_seconds, _REFERENCE_SECONDS)
    generous = replace(budget.fixed, cpu_seconds=seconds, wall_seconds=None)

    def trial(sealed: bool) -> Exam:
        exam = Exam(_tests(problem, anatomy, sealed), generous, anatomy.test_imports if sealed else {})
        return replace(exam, reference=exam.judge(sandbox, problem.reference)) if problem.reference else exam

    exam = trial(sealed=True)
    if not _has_passed(exam):
        unsealed = trial(sealed=False)
        is_just_slow = exam.reference is not None and exam.reference.status is Status.TIMEOUT
        if (_has_passed(unsealed) and not is_just_slow) or shares_objects(problem, anatomy):
            exam = unsealed
    reference_seconds = exam.reference.cpu_seconds if exam.reference and exam.reference.passed else None
    return replace(exam, limits=budget.limits(reference_seconds))


def _has_passed(exam: Exam) -> bool:
    return exam.reference is not None and exam.reference.passed is True


def _tests(problem: Problem, anatomy: Anatomy, sealed: bool) -> Tests:
    return Tests(
        source=f"{problem.test}\ncheck({ENTRY_POINT_ALIAS if sealed else problem.entry_point})",
        setup=anatomy.setup,
        entry_point=problem.entry_point,
        wanted=anatomy.wanted if sealed else (),
        sealed=sealed,
    )
