"""A user's own checker program."""

from __future__ import annotations

import re

from pydantic import Field, field_validator

from codeeval import Limits
from dialeval._validation import encodable
from dialeval.scorers.checks.base import Attempt, Check
from dialeval.scorers.checks.knowledge.case_programs import CaseError, Source, failure_of
from dialeval.scorers.result import Finding

_WORDS = {"pass": 1.0, "fail": 0.0, "undecided": None}
_LONGEST_DETAIL = 500


class Program(Check):
    failure = ("Failed the case's checker", "未通过用例自带的检查程序")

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
        case = attempt.case.model_dump(mode="json", exclude={"checks"})
        case["messages"] = [{"role": each.role, "content": each.content} for each in attempt.messages]
        outcome = attempt.sandbox.run_calls(
            self.source, "check", [(attempt.reply, case)], limits=Limits(cpu_seconds=self.cpu_seconds)
        )
        if not outcome.passed:
            raise failure_of("checker", outcome)
        verdict, detail = outcome.results[0], ""
        if isinstance(verdict, (tuple, list)) and len(verdict) == 2 and isinstance(verdict[1], str):
            verdict, detail = verdict
        return Finding(score=_score(verdict), detail=encodable(detail[:_LONGEST_DETAIL]))


def _score(verdict: object) -> float | None:
    if isinstance(verdict, str) and verdict.lower() in _WORDS:
        return _WORDS[verdict.lower()]
    if isinstance(verdict, (int, float)) and 0 <= verdict <= 1:
        return float(verdict)
    # None too, since it is what a forgotten `return` gives.
    raise CaseError(
        f"the case's checker returned {verdict!r:.80}, not 'pass', 'fail', 'undecided' or a score from 0 to 1"
    )
