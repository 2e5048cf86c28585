"""Judges by a problem's own test code, sealed wherever that code allows it."""

from __future__ import annotations

import functools
import math
import re
from dataclasses import replace

from codeeval._exams.budget import Budget
from codeeval._exams.endless import judge_sparingly
from codeeval._exams.exam import Exam, generous, with_preamble
from codeeval._verdict import Verdict
from problems.anatomy import dissect, shares_objects
from problems.problem import CodeTests, Problem
from sandbox.facade import Sandbox
from sandbox.guest.status import Status
from sandbox.job import ENTRY_POINT_ALIAS, Tests
from sandbox.limits import Limits


def prepare_code_exam(sandbox: Sandbox, problem: Problem, code: CodeTests, budget: Budget) -> Exam:
    anatomy = dissect(problem, code.source)

    @functools.cache
    def tests(sealed: bool) -> Tests:
        call = (
            f"check({ENTRY_POINT_ALIAS if sealed else problem.entry_point})" if code.needs_check_call else ""
        )
        # A `check` that the tests lack is their fault, and not for a sample to supply.
        wanted = [name for name in anatomy.wanted if sealed and not (call and name == "check")]
        return Tests(
            source=f"{code.source}\n{call}",
            setup=anatomy.setup,
            entry_point=problem.entry_point,
            wanted=tuple(wanted),
            sealed=sealed,
        )

    def judge(sealed: bool, limits: Limits, program: str, usual: float = math.inf) -> Verdict:
        # Under human-eval a sample shares the tests' imports, and some samples pass only thanks to them.
        shared = (
            line
            for name, line in anatomy.test_imports.items()
            if re.search(rf"\b{re.escape(name)}\b", program)
        )
        source = "\n".join([with_preamble(problem, program), "", *shared])
        return judge_sparingly(sandbox, source, limits, tests(sealed), usual)

    def try_reference(sealed: bool) -> Verdict | None:
        return judge(sealed, generous(budget.fixed), problem.reference) if problem.reference else None

    sealed, reference = True, try_reference(sealed=True)
    if not (reference and reference.passed):
        unsealed = try_reference(sealed=False)
        is_just_slow = reference is not None and reference.status is Status.TIMEOUT
        if (unsealed and unsealed.passed and not is_just_slow) or shares_objects(
            problem, code.source, anatomy
        ):
            sealed, reference = False, unsealed
    seconds = reference.cpu_seconds if reference and reference.passed else None
    limits = budget.limits(seconds)
    is_too_tight = (seconds or 0) > limits.cpu_seconds

    def judge_sample(program: str) -> Verdict:
        verdict = judge(sealed, limits, program, usual=seconds or 0)
        # A sample can spoil the tests' folder, and must not escape its failure so. The reference runs again,
        # since it may be the host that has broken meanwhile.
        is_suspect = verdict.passed is None and seconds is not None and not verdict.missing_module
        if is_suspect and (control := try_reference(sealed)) and control.passed:
            again = judge(sealed, limits, program)
            if again.passed is None:
                return replace(
                    again, status=Status.WRONG_ANSWER, result="failed: it keeps the tests from running"
                )
            return again
        return verdict

    return Exam(judge_sample, reference, is_too_tight, sealed=sealed)
