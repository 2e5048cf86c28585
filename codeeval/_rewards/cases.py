"""Splits a problem into one problem for each of its cases, where they can be counted."""

from __future__ import annotations

import re
from dataclasses import replace

from problems.problem import CallExamples, CodeTests, Problem, StdioExamples

_ASSERT = re.compile(r"^(?=assert\b)", re.MULTILINE)
_NEXT_STATEMENT = re.compile(r"\n[^\s#)\]}]")


def cases_of(problem: Problem) -> list[Problem]:
    """Empty if the tests are all of a piece, as a `check` function is."""
    tests = problem.tests
    parts: list[CallExamples | CodeTests | StdioExamples] = []
    if isinstance(tests, StdioExamples):
        pairs = zip(tests.inputs, tests.outputs, strict=True)
        parts += [replace(tests, inputs=[given], outputs=[outputs]) for given, outputs in pairs]
    elif isinstance(tests, CallExamples):
        calls = zip(tests.arguments, tests.results, strict=True)
        parts += [replace(tests, arguments=[arguments], results=[result]) for arguments, result in calls]
    elif isinstance(tests, CodeTests) and not tests.needs_check_call:
        setup, *asserts = _ASSERT.split(tests.source)
        # A statement between two asserts would make the later one depend on what came before.
        if not any(map(_NEXT_STATEMENT.search, asserts)):
            parts += [CodeTests(source=setup + line) for line in asserts]
    if len(parts) < 2:
        return []
    return [
        replace(problem, task_id=f"{problem.task_id}, case {number}", tests=part)
        for number, part in enumerate(parts, 1)
    ]
