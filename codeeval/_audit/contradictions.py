"""Finds two cases that give the same input and want different things of it."""

from __future__ import annotations

import marshal
from collections.abc import Hashable, Iterable, Iterator
from itertools import product
from typing import Any

from codeeval._grading.outputs import outputs_match
from evalbase.files.spool import CANONICAL_MARSHAL
from problems.problem import CallExamples, Problem, StdioExamples


def contradiction_in(problem: Problem) -> str | None:
    """As a rule such a problem has several right outputs, and has lost its checker."""
    tests = problem.tests
    if isinstance(tests, StdioExamples) and tests.checker is None:
        for first, second in _repeats(tests.inputs):
            pairs = product(tests.outputs[first], tests.outputs[second])
            if not any(outputs_match(a, b, tests) or outputs_match(b, a, tests) for a, b in pairs):
                return _cause(first, second)
    elif isinstance(tests, CallExamples) and not tests.tolerance:
        for first, second in _repeats(marshal.dumps(each, CANONICAL_MARSHAL) for each in tests.arguments):
            if not any(a == b for a, b in product(_readings(tests, first), _readings(tests, second))):
                return _cause(first, second)
    return None


def _repeats(inputs: Iterable[Hashable]) -> Iterator[tuple[int, int]]:
    firsts: dict[Hashable, int] = {}
    for number, given in enumerate(inputs):
        if (first := firsts.setdefault(given, number)) != number:
            yield first, number


def _readings(tests: CallExamples, number: int) -> list[Any]:
    """The values that the case accepts."""
    result = tests.results[number]
    if isinstance(result, tuple):
        return list(result)
    is_wrapped = tests.may_be_wrapped and isinstance(result, list) and len(result) == 1
    return [result, *result] if is_wrapped else [result]


def _cause(first: int, second: int) -> str:
    return f"tests {first + 1} and {second + 1} have the same input and expect different outputs"
