"""The verdict on one sample, and its fields in a results file."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

from sandbox.outcome import Outcome, Status

RESULTS_FORMAT = 1

_OPENINGS = {Status.PASSED: "passed", Status.TIMEOUT: "timed out", Status.HARNESS_ERROR: "harness error: "}
_REFUSED_WITHOUT_A_FILE = "[Errno 13] Permission denied"
_LIMIT_NAMES = {
    Status.MEMORY_LIMIT: "memory limit exceeded",
    Status.OUTPUT_LIMIT: "output limit exceeded",
    Status.FILE_LIMIT: "file limit exceeded",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    status: Status
    result: str
    """As human-eval words it: "passed", "timed out", or "failed: " and the exception's text."""
    sealed: bool
    """Whether the tests ran out of the sample's reach."""
    cpu_seconds: float
    exception: str | None = None
    message: str = ""
    """Why it failed: the exception's text, or how the process ended. Empty for a pass or a timeout."""
    missing_module: str | None = None
    failing_call: str | None = None
    returned: str | None = None
    failing_test: str | None = None
    endless_loop: str | None = None
    """The first line of a loop that was proved never to end, if that is why it timed out before its limit."""
    passes_unsealed: bool = False
    """It failed sealed, but passes in one process with its tests. It cheats, or else the seal failed it."""
    tests_passed: int | None = None
    """This and the next two are for pytest and unittest."""
    tests_total: int | None = None
    failed_tests: tuple[str, ...] | None = None
    """The id of each test that did not pass, such as `test_sort.py::TestSort::test_empty`."""
    base_status: Status | None = None
    """This and the rest are for EvalPlus's sets, where `status` is that of the first suite that failed."""
    plus_status: Status | None = None
    base_failures: tuple[int, ...] | None = None
    """The indexes of the inputs that failed: as a rule the first one only."""
    plus_failures: tuple[int, ...] | None = None

    @property
    def passed(self) -> bool | None:
        """None if the harness failed, which says nothing about the sample."""
        return None if self.status is Status.HARNESS_ERROR else self.status is Status.PASSED


_SUITE_FIELDS = ("base_status", "plus_status", "base_failures", "plus_failures")
_RUNNER_FIELDS = ("tests_passed", "tests_total", "failed_tests")
# A row has these only where they apply.
OPTIONAL_FIELDS = ("passes_unsealed", *_RUNNER_FIELDS, *_SUITE_FIELDS)
_FIELDS = tuple(field.name for field in fields(Verdict) if field.name not in (*OPTIONAL_FIELDS, "message"))
_values_of = operator.attrgetter(*_FIELDS)
_STORED_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(_FIELDS, (str, type(None))),
    "status": (str,),
    "result": (str,),
    "sealed": (bool,),
    "cpu_seconds": (int, float),
}
_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("status", "base_status", "plus_status"), Status),
    **dict.fromkeys(("base_failures", "plus_failures", "failed_tests"), tuple),
    **dict.fromkeys(("tests_passed", "tests_total"), operator.index),
    "passes_unsealed": bool,
}


def harness_error(cause: str, missing_module: str | None = None) -> Verdict:
    """For a sample that the harness could not judge."""
    status = Status.HARNESS_ERROR
    return Verdict(
        status=status,
        result=_opening(status) + cause,
        message=cause,
        sealed=True,
        cpu_seconds=0,
        missing_module=missing_module,
    )


def verdict_from(outcome: Outcome, *, sealed: bool) -> Verdict:
    message = _message(outcome)
    return Verdict(
        status=outcome.status,
        result=_opening(outcome.status) + message,
        message=message,
        sealed=sealed,
        cpu_seconds=round(outcome.cpu_seconds, 4),
        exception=outcome.exception,
        missing_module=outcome.missing_module,
        failing_call=outcome.failing_call,
        returned=outcome.returned,
        failing_test=outcome.failing_test,
    )


def restated(verdict: Verdict, status: Status, message: str) -> Verdict:
    gap = ": " if status is Status.TIMEOUT else ""
    return replace(verdict, status=status, message=message, result=_opening(status) + gap + message)


def cause_of(verdict: Verdict) -> str:
    """As the last line of a traceback has it."""
    return ": ".join(filter(None, [verdict.exception, verdict.message]))


def stored_message(status: Status, result: str) -> str:
    """A results file, ours or human-eval's, holds the message only as the end of `result`."""
    return result.removeprefix(_opening(status)).removeprefix(": " if status is Status.TIMEOUT else "")


def verdict_to_fields(verdict: Verdict) -> dict[str, Any]:
    row = {"passed": verdict.passed, **dict(zip(_FIELDS, _values_of(verdict), strict=True))}
    row["status"] = verdict.status.value
    if verdict.passes_unsealed:
        row["passes_unsealed"] = True
    if verdict.tests_total is not None:
        row.update((name, _plain(getattr(verdict, name))) for name in _RUNNER_FIELDS)
    if verdict.base_status is not None:
        row.update((name, _plain(getattr(verdict, name))) for name in _SUITE_FIELDS)
    row["results_format"] = RESULTS_FORMAT
    return row


def verdict_from_fields(row: dict[str, Any]) -> Verdict:
    """Raises KeyError, TypeError or ValueError for a damaged row."""
    values = {name: row[name] for name in _FIELDS}
    for name, types in _STORED_TYPES.items():
        if type(values[name]) not in types:
            raise TypeError(f"{name!r} has the wrong type")
    if not 0 <= values["cpu_seconds"] <= sys.float_info.max:
        raise ValueError("'cpu_seconds' is not a time")
    for name in _READERS.keys() & row.keys():
        if row[name] is not None:
            values[name] = _READERS[name](row[name])
    return Verdict(**values, message=stored_message(values["status"], values["result"]))


def _plain(value: Any) -> Any:
    return value.value if isinstance(value, Status) else list(value) if isinstance(value, tuple) else value


def _opening(status: Status) -> str:
    return _OPENINGS.get(status, "failed: ")


def _message(outcome: Outcome) -> str:
    if outcome.status in (Status.PASSED, Status.TIMEOUT):
        return ""
    if outcome.status is Status.HARNESS_ERROR:
        return f"the problem's tests do not run: {outcome.message or outcome.exception}"
    if outcome.message == _REFUSED_WITHOUT_A_FILE:
        return (
            f"{outcome.message} (the sandbox refuses some calls, such as those for multiprocessing's locks)"
        )
    return outcome.message or _LIMIT_NAMES.get(outcome.status, "")
