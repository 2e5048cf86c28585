"""Judges by tests in another language, which are built into one program with the sample."""

from __future__ import annotations

import re

from codeeval._grading.budget import Budget
from codeeval._grading.prepared import PreparedProblem, ProblemError, generous
from codeeval._grading.runners import Runner
from codeeval._grading.verdict import Verdict, verdict_from
from codeeval._languages.language import TestRecipe
from problems.formats import humaneval_x
from problems.problem import JoinedTests, Problem
from sandbox.limits import Limits

_OWN_MAIN = re.compile(r"\bint +main *\(")


class PreparedJoined(PreparedProblem):
    sealed = False

    def __init__(self, runner: Runner, problem: Problem, tests: JoinedTests, budget: Budget) -> None:
        self._runner = runner
        self._problem = problem
        self._tests = tests
        runner.with_proof(tests.source, "", "")  # which raises now, and not for each sample
        assert isinstance(runner.recipe, TestRecipe)
        libraries = [name for name in runner.recipe.libraries if name in (problem.reference or "")]
        # A build is costly, so the reference runs only where it sets the time limit or tries a library.
        if problem.reference and (budget.is_auto or libraries):
            self.reference = self._judge(problem.reference, generous(budget.fixed))
            if libraries and not self.reference.passed:
                command = runner.recipe.libraries[libraries[0]]
                raise ProblemError(f"it needs {libraries[0]}; try: {command}", reference=self.reference)
        self._limits = budget.limits(self.usual_seconds)

    def judge(self, program: str) -> Verdict:
        return self._judge(program, self._limits)

    def _judge(self, program: str, limits: Limits) -> Verdict:
        tests, program = self._tests, program.removeprefix("\ufeff")
        if tests.setup:
            program = humaneval_x.go_program(tests.setup, self._problem.prefix, program)
        if tests.harness == "humanevalpack" and self._problem.language == "cpp":
            program = _OWN_MAIN.split(program, maxsplit=1)[0]
        return verdict_from(self._runner.test(program, tests.source, limits), sealed=False)
