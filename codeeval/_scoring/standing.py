"""Whether a problem could judge its samples here, and the fields of a results row that say so."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from codeeval._grading.grader import Grader
from codeeval._grading.prepared import Findings
from codeeval._grading.verdict import cause_of
from evalbase.files.jsonl import Record
from evalbase.text import excerpt

STANDING_FIELDS = _KIND, _CAUSE = ("problem_status", "problem_fault")
_MAX_CAUSE_CHARS = 300


class Fault(Enum):
    UNRUNNABLE = "unrunnable"
    """Its reference fails here, in a set whose published scores count such tasks all the same."""
    BROKEN = "broken"
    """It cannot judge, so there is no score."""
    SET_ASIDE = "set_aside"
    """It has no tests; or it cannot judge, and the user chose to score the rest."""


@dataclass(frozen=True, slots=True)
class Standing:
    """A sound problem has none."""

    fault: Fault
    cause: str


def standing_of(grader: Grader, task_id: str, *, skip_broken: bool) -> Standing | None:
    if cause := grader.problems.problems[task_id].why_untested:
        return Standing(Fault.SET_ASIDE, cause)
    findings = grader.findings.get(task_id)
    if findings is None:
        return None
    if grader.problems.references_may_fail and (cause := _why_unrunnable(findings)):
        return Standing(Fault.UNRUNNABLE, excerpt(cause, _MAX_CAUSE_CHARS))
    if findings.flaw is not None:
        return Standing(Fault.SET_ASIDE if skip_broken else Fault.BROKEN, findings.flaw)
    return None


def _why_unrunnable(findings: Findings) -> str | None:
    verdict = findings.reference
    if verdict is None or verdict.passed:
        return None
    return cause_of(verdict) or verdict.result


def standing_to_fields(standing: Standing | None) -> dict[str, str]:
    return {} if standing is None else {_KIND: standing.fault.value, _CAUSE: standing.cause}


def standing_from(record: Record) -> Standing | None:
    kind = record.optional_text(_KIND)
    if kind is None:
        return None
    known = [fault.value for fault in Fault]
    if kind not in known:
        raise record.error(f"{_KIND!r} must be one of {', '.join(known)}; score the samples again")
    return Standing(Fault(kind), record.text(_CAUSE))
