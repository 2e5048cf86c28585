"""Makes the checks of one reply, and settles those that a rule leaves undecided by a bare answer."""

from __future__ import annotations

import re
from collections.abc import Sequence

from dialeval._cases.case import Case
from dialeval._cases.dimensions import has_chinese
from dialeval._scorers.checks import checks_for
from dialeval._scorers.checks.base import Attempt, Check
from dialeval._scorers.checks.slots import Slot
from dialeval._scorers.result import Finding
from dialeval._scorers.screening import bare, stance

_SHORT_ANSWER = re.compile(r"[^\n，。；！？,;!?]{2,20}")
_HAND_OFF = re.compile(r"转接?人工(?:客服)?")
_RESTATE = (
    "Without changing it, give only the final answer of your last reply, with no explanation.",
    "请不要改动，只写出你上一条回复的最终答案，不要解释。",
)


def findings_of(attempt: Attempt) -> tuple[Finding, ...]:
    return tuple(check.apply(attempt) for check in checks_for(attempt.case))


def lacks_a_reading(case: Case, findings: Sequence[Finding]) -> bool:
    """Whether the score hangs on which answer the reply gives."""
    return all(finding.score != 0 for finding in findings) and any(
        map(_is_unread, checks_for(case), findings)
    )


def with_bare_answer(attempt: Attempt, findings: Sequence[Finding], answer: str) -> tuple[Finding, ...]:
    """The findings, with each undecided one made again on the bare answer."""

    def settled(check: Check, finding: Finding) -> Finding:
        if not _is_unread(check, finding):
            return finding
        if not bare(answer):
            return Finding(score=0, detail="gives no answer", kind=check.kind, bare_answer=answer)
        again = check.apply(attempt.saying(answer))
        return finding if again.score is None else again.model_copy(update={"bare_answer": answer})

    return tuple(map(settled, checks_for(attempt.case), findings))


def request_to_restate(case: Case) -> str:
    return _RESTATE[has_chinese(case.request)]


def is_reference_open(case: Case, findings: Sequence[Finding]) -> bool:
    """Whether no check has looked for the answer. Avoiding a phrase is none, nor is a call that gets a result."""
    silent = ("must_not_contain", "expected_tool") if case.tools else ("must_not_contain",)
    return bool(case.reference_answer) and all(finding.kind in silent for finding in findings)


def has_short_reference(case: Case) -> bool:
    reference = case.reference_answer.rstrip("。.")
    return bool(_SHORT_ANSWER.fullmatch(reference) and bare(reference))


def short_reference(attempt: Attempt) -> tuple[Finding, ...]:
    """A pass for a reply that plainly gives a short reference. Other words may mean the same, so none fails."""
    reference = attempt.case.reference_answer.rstrip("。.")
    if _HAND_OFF.fullmatch(reference) and stance(attempt.messages[-1]) == "handed_off":
        return (Finding(score=1, detail=reference, kind="slot", rule="hand_off"),)
    if not has_short_reference(attempt.case):
        return ()
    finding = Slot(value=(reference,)).apply(attempt)
    return (finding,) if finding.score == 1 else ()


def _is_unread(check: Check, finding: Finding) -> bool:
    return check.reads_prose and finding.score is None
