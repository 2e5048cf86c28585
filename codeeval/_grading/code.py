"""Judges by a problem's own test code."""

from __future__ import annotations

import functools
import math
import re

from codeeval._grading.analysis import analyse_tests, shares_objects
from codeeval._grading.budget import Budget
from codeeval._grading.loop_detection import run_with_loop_detection
from codeeval._grading.prepared import PreparedProblem, generous, with_preamble
from codeeval._grading.sealing import choose_sealing
from codeeval._grading.verdict import Verdict, restated, verdict_from
from problems.problem import CodeTests, Problem
from sandbox.job import ENTRY_POINT_ALIAS, Job, Tests
from sandbox.limits import Limits
from sandbox.outcome import Status
from sandbox.sandbox import Sandbox, run_job


class PreparedCode(PreparedProblem):
    def __init__(self, sandbox: Sandbox, problem: Problem, code: CodeTests, budget: Budget) -> None:
        self._sandbox = sandbox
        self._problem = problem
        self._analysis = analyse_tests(problem, code.source)
        self._tests = {sealed: self._tests_of(code, sealed) for sealed in (True, False)}
        self._reference_limits = generous(budget.fixed)
        self.sealed, self.reference = choose_sealing(
            self._judge_reference, lambda: shares_objects(problem, code.source, self._analysis)
        )
        self._limits = budget.limits(self.usual_seconds)
        self.is_too_tight = (self.usual_seconds or 0) > self._limits.cpu_seconds

    def judge(self, program: str) -> Verdict:
        verdict = self._judge(program, self._limits, self.sealed, self.usual_seconds or 0)
        if verdict.passed is None and self.usual_seconds is not None and not verdict.missing_module:
            return self._blame(program) or verdict
        return verdict

    def _judge(self, program: str, limits: Limits, sealed: bool, usual_seconds: float = math.inf) -> Verdict:
        tests = self._tests[sealed]
        run = functools.partial(self._run, tests)
        return run_with_loop_detection(run, self._source_of(program), limits, tests, usual_seconds)

    def _run(self, tests: Tests, source: str, limits: Limits) -> Verdict:
        """The ordinary run: one program against the tests, in the sandbox."""
        return verdict_from(run_job(self._sandbox, Job(source, limits, tests)), sealed=tests.sealed)

    def _judge_reference(self, sealed: bool) -> Verdict | None:
        reference = self._problem.reference
        return self._judge(reference, self._reference_limits, sealed) if reference else None

    def _blame(self, program: str) -> Verdict | None:
        """A sample that spoils the tests' folder must not escape as a harness error.

        The reference runs again first, since it may be the host that broke. If so, this gives None.
        """
        control = self._judge_reference(self.sealed)
        if not (control and control.passed):
            return None
        again = self._judge(program, self._limits, self.sealed)
        if again.passed is None:
            return restated(again, Status.WRONG_ANSWER, "it keeps the tests from running")
        return again

    def _source_of(self, program: str) -> str:
        # Under human-eval a sample shares the tests' imports, and some samples pass only thanks to them.
        imports = self._analysis.test_imports.items()
        shared = (line for name, line in imports if re.search(rf"\b{re.escape(name)}\b", program))
        return "\n".join([with_preamble(self._problem, program), "", *shared])

    def _tests_of(self, code: CodeTests, sealed: bool) -> Tests:
        entry_point = self._problem.entry_point
        call = f"check({ENTRY_POINT_ALIAS if sealed else entry_point})" if code.needs_check_call else ""
        # A `check` that the tests lack is their fault, and not for a sample to supply.
        wanted = [name for name in self._analysis.wanted if sealed and not (call and name == "check")]
        return Tests(
            source=f"{code.source}\n{call}",
            setup=self._analysis.setup,
            entry_point=entry_point,
            wanted=tuple(wanted),
            sealed=sealed,
        )
