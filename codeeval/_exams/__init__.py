"""A problem made ready to judge programs. One module for each kind of tests."""

from __future__ import annotations

from codeeval._exams.budget import Budget
from codeeval._exams.code import prepare_code_exam
from codeeval._exams.exam import Exam
from codeeval._exams.examples import prepare_examples_exam
from codeeval._exams.suites import SuiteRules, prepare_suites_exam
from problems.problem import CodeTests, InputSuites, Problem
from sandbox.facade import Sandbox

__all__ = ["Exam", "SuiteRules", "prepare_exam"]


def prepare_exam(sandbox: Sandbox, problem: Problem, budget: Budget, rules: SuiteRules) -> Exam:
    """Only the problem's own text and reference solution have a say in this, never a sample."""
    if isinstance(problem.tests, CodeTests):
        return prepare_code_exam(sandbox, problem, problem.tests, budget)
    if isinstance(problem.tests, InputSuites):
        return prepare_suites_exam(sandbox, problem, problem.tests, budget, rules)
    return prepare_examples_exam(sandbox, problem, problem.tests, budget)
