"""The problem sets behind OpenCompass's evaluators, with its limits."""

from __future__ import annotations

from dataclasses import replace

from codeeval._grading.grader import Grader
from codeeval.compat.evalplus._releases import load_release, release_file
from evalbase.errors import InputError
from problems.problem import Problem, ProblemSet
from sandbox.sandbox import Sandbox

_LEAST_CALL_SECONDS = 0.2


def grader_for(problems: ProblemSet) -> Grader:
    return Grader(problems, Sandbox.shared(), None, None)


def plus_problems(dataset: str, version: str) -> ProblemSet:
    return replace(load_release(release_file(dataset, version=version)), cpu_seconds=_LEAST_CALL_SECONDS)


def find_problem(problems: ProblemSet, reference: object) -> Problem:
    problem = problems.find(reference)
    if problem is None:
        raise InputError(
            f"the reference {reference!r:.60} is not a task of {problems.name}, whose ids look like "
            f"{next(iter(problems.problems))!r}; the reader's output_column must hold task ids"
        )
    return problem
