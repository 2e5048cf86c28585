"""What a format tells the loader, and the fields that several formats share."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from evalbase.errors import InputError
from evalbase.files.json_values import dumps
from evalbase.files.jsonl import Record
from evalbase.files.spool import Spool, SpooledList
from problems.answers import OwnAnswers
from problems.environment import Environment
from problems.output_rules import OutputRule, compared_as
from problems.problem import GREEDY, CallExamples, Problem, Sampling, StdioExamples
from sandbox.needs import NO_NEEDS, Needs

_CHECK_CALL = re.compile(r"^[ \t]*check\((\w+)\)", re.MULTILINE)
_BLANK = re.compile(r"\s*(?:(?:\[\]|\{\}|null)\s*)?")


class NoTestsError(InputError):
    """A row has no tests to judge by. In a set that is no reason to refuse the others."""

    def __init__(self, record: Record, cause: str) -> None:
        super().__init__(cause, record.path, record.line)

    def __reduce__(self) -> tuple[Any, ...]:
        return InputError, (self.cause, self.path, self.line)


@dataclass(frozen=True, slots=True, kw_only=True)
class Format:
    name: str
    marks: tuple[str, ...]
    """The fields by which its records are recognised."""
    parse: Callable[[Record], Problem]
    spooling: Callable[[Spool], Callable[[Record], Problem]] | None = None
    """For a set that may be larger than memory: gives a `parse` that leaves the cases in the spool."""
    id_fields: tuple[str, ...] = ("task_id",)
    numbers_rows: bool = False
    """Whether a row without an id is known by its position, from 0."""
    test_fields: tuple[str, ...] = ("test",)
    """Those whose tests are run. A row is set aside if they are all empty."""
    code_fields: tuple[str, ...] = ()
    """Those that it puts around a sample or before the tests."""
    spare_fields: tuple[str, ...] = ()
    """Those that repeat its tests, or that the set's own harness leaves out. Any other such field is refused."""
    kept_fields: tuple[str, ...] = ()
    """Long texts that the set's own results files repeat."""
    cpu_seconds: float
    seconds_by_language: Mapping[str, float] = field(default_factory=dict)
    """For the languages that have another limit than `cpu_seconds`."""
    memory_bytes: int | None = None
    caveat: Callable[[list[Problem]], str | None] = lambda problems: None
    needs: Needs = NO_NEEDS
    variants: Mapping[str, Callable[[Record], Problem]] = field(default_factory=dict)
    """What `--variant` may put in the place of `parse`. The first is the default."""
    needs_variant: bool = False
    """Whether there is no default, since the samples of one variant would all fail the other."""
    sampling: Sampling = GREEDY
    environment: Environment | None = None
    """What `codeeval setup` builds for it. Its packages are added to `needs`."""
    references_may_fail: bool = False
    """Whether published scores count a task whose reference fails on the machine that scored it."""
    prefers_solution: bool = False
    """Whether a sample's `solution` outranks its `completion`."""
    answers: OwnAnswers | None = None
    scores_test_classes: bool = False
    """Whether it also has a score over the test classes of all tasks."""


def spooled(problem: Problem, spool: Spool) -> Problem:
    """With its cases moved to disk."""
    tests = problem.tests
    if isinstance(tests, StdioExamples):
        tests = replace(
            tests, inputs=SpooledList(spool, tests.inputs), outputs=SpooledList(spool, tests.outputs)
        )
    elif isinstance(tests, CallExamples):
        arguments, results = SpooledList(spool, tests.arguments), SpooledList(spool, tests.results)
        tests = replace(tests, arguments=arguments, results=results)
    return replace(problem, tests=tests)


def is_blank(value: object) -> bool:
    if isinstance(value, str):
        return _BLANK.fullmatch(value) is not None
    return value in (None, [], {})


def listed_tests(record: Record, *names: str) -> list[str]:
    """The statements in those of these fields that the row fills."""
    filled = (name for name in names if not is_blank(record.get(name)))
    return [line for name in filled for line in texts(record, repr(name), record.embedded(name))]


def groups_of(record: Record, *names: str) -> tuple[tuple[str, str], ...]:
    return tuple((name, record.text(name)) for name in names if isinstance(record.get(name), str))


def stdio_examples(
    record: Record, rule: OutputRule, inputs: Sequence[str], outputs: Sequence[list[str]]
) -> StdioExamples:
    """Compared by `rule`, unless the row has a `tolerance` or a `checker` of its own."""
    tests = StdioExamples(inputs=inputs, outputs=outputs, checker=record.optional_text("checker"))
    return compared_as(rule, tests, None if record.get("tolerance") is None else declared_tolerance(record))


def declared_tolerance(record: Record, name: str = "tolerance") -> float:
    value = record.get(name)
    if value is None:
        return 0.0
    if isinstance(value, str):  # a table's cell
        value = record.parse(value, repr(name))
    if type(value) not in (int, float) or not 0 <= value <= sys.float_info.max:
        raise record.error(f"{name!r} must be a number from 0 up")
    return float(value)


def method_or_function(record: Record, name: object) -> str:
    """The entry point of a call-based problem, which a sample may put in a class as LeetCode does."""
    if not isinstance(name, str) or not name.isidentifier():
        raise record.error(f"the function's name must be an identifier, not {dumps(name)[:60]}")
    return f"(Solution().{name} if 'Solution' in globals() else {name})"


def checked_function(record: Record, tests: str) -> str:
    """The entry point of tests that call themselves."""
    call = _CHECK_CALL.search(tests)
    if call is None:
        raise record.error("its tests never call check(...) with a function")
    return call[1]


def texts(record: Record, what: str, values: Any) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise record.error(f"{what} must be a list of texts")
    return values


def require_pairs(record: Record, inputs: Any, outputs: Any) -> None:
    """With no tests every sample would pass."""
    if (
        not isinstance(inputs, (list, SpooledList))
        or not isinstance(outputs, (list, SpooledList))
        or not inputs
        or len(inputs) != len(outputs)
    ):
        raise NoTestsError(record, "needs at least one input, and one output for each")
