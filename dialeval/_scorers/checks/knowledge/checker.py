"""The programs that a case brings: its own checker, and what that shares with a reference program."""

from __future__ import annotations

import ast
import re
from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field, field_validator

from codeeval import Limits, Outcome
from dialeval._engine.dialog import wire_form
from dialeval._scorers.checks.base import Attempt, CaseError, Check
from dialeval._scorers.result import Finding
from dialeval._scorers.sandboxing import raise_on_harness_error
from evalbase.config.validation import Text

MAX_PROGRAM_CHARS = 200_000
_WORDS = {"pass": 1.0, "fail": 0.0, "undecided": None}
_LONGEST_DETAIL = 500


def failure_of(role: str, outcome: Outcome) -> CaseError:
    cause = ": ".join(filter(None, (outcome.exception or outcome.status.value, outcome.message[:200])))
    return CaseError(f"the case's {role} failed: {cause}")


def _parses(source: str) -> str:
    if len(source) > MAX_PROGRAM_CHARS:
        raise ValueError(f"is longer than the limit of {MAX_PROGRAM_CHARS:,} characters")
    try:
        ast.parse(source)
    except SyntaxError as error:
        raise ValueError(f"is not valid Python: {error.msg} (its line {error.lineno})") from None
    except (RecursionError, MemoryError):
        raise ValueError("is nested too deeply") from None
    return source


Source = Annotated[Text, AfterValidator(_parses)]


class Program(Check):
    failure = ("Failed the case's checker", "未通过用例自带的检查程序")
    flag_labels: ClassVar[dict[str, tuple[str, str]]] = {
        "broke_checker": ("The case's checker failed on this reply", "用例的检查程序在这条回复上出错"),
    }

    kind: str = "program"
    source: Source
    cpu_seconds: float = Field(default=3, gt=0, le=60)

    @field_validator("source")
    @classmethod
    def _defines_check(cls, source: str) -> str:
        if not re.search(r"^(?:def check\b|check *=)", source, re.M):
            raise ValueError("must define check(reply, case)")
        return source

    def verify(self, attempt: Attempt) -> Finding:
        outcome = self._run(attempt)
        if outcome.passed:
            return _finding(outcome.results[0])
        failure = failure_of("checker", outcome)
        # A checker that passes the reference works, so its crash (`int("no idea")`) means a wrong answer.
        control = attempt.case.reference_answer and self._run(attempt.saying(attempt.case.reference_answer))
        if not (control and control.passed and _finding(control.results[0]).score == 1):
            raise failure
        return Finding(score=0, detail=str(failure), flags=("broke_checker",))

    def _run(self, attempt: Attempt) -> Outcome:
        case = attempt.case.model_dump(mode="json", exclude={"checks"})
        case["messages"] = wire_form(attempt.messages)
        limits = Limits(cpu_seconds=self.cpu_seconds)
        outcome = attempt.sandbox.run_calls(self.source, "check", [(attempt.reply, case)], limits=limits)
        return raise_on_harness_error(outcome)


def _finding(verdict: object) -> Finding:
    detail = ""
    if isinstance(verdict, (tuple, list)) and len(verdict) == 2 and isinstance(verdict[1], str):
        verdict, detail = verdict
    return Finding(score=_score(verdict), detail=detail[:_LONGEST_DETAIL])


def _score(verdict: object) -> float | None:
    if isinstance(verdict, str) and verdict.lower() in _WORDS:
        return _WORDS[verdict.lower()]
    if isinstance(verdict, (int, float)) and 0 <= verdict <= 1:
        return float(verdict)
    # None is refused too, since a forgotten `return` gives it.
    raise CaseError(
        f"the case's checker returned {verdict!r:.80}, not 'pass', 'fail', 'undecided' or a score from 0 to 1"
    )
