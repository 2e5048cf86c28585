"""Each dialog with its checks and verdicts, worded for dialog.js to show.

A dialog's facets are what the page filters by, and what a `Link` names. Each is a list of values with their words.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from dialeval._reports.figures import Row
from dialeval._reports.labels import CAUSES, CHANNELS, FLAGS, METRICS, kind_of
from dialeval._reports.reply_markup import outline
from dialeval._reports.report import Report, percent
from dialeval._reports.sections.heat_map import constraint_count
from dialeval._scorers.result import PASS_MARK, Grade, Result, Verdict
from evalbase.text import clipped, excerpt

_OUTCOMES = {
    "low": ("Low score", "低分"),
    "passed": ("Passed", "通过"),
    "unscored": ("Unscored", "未评分"),
}
_REVIEWS = {
    "overridden": ("Score overridden", "分数已人工修改"),
    "rubric_needs_fixing": ("Rubric needs fixing", "评分标准待修正"),
}


def transcripts(report: Report) -> list[dict[str, Any]]:
    """The lowest scores first, and the unscored last."""
    rows = sorted(report.rows, key=lambda row: (row.result.score is None, row.result.score or 0))
    return [_transcript(report, row) for row in rows]


def _transcript(report: Report, row: Row) -> dict[str, Any]:
    case, result = row
    return {
        "id": case.case_id,
        "repeat": result.repeat if report.run.manifest.repeats > 1 else None,
        "gist": excerpt(case.request, 120),
        "facets": _facets(report, row),
        "turns": list(_turns(report, row)),
        "error": clipped(result.dialog.error) if result.dialog else "",
        "reference": clipped(case.reference_answer),
        "criteria": clipped(case.eval_criteria),
        "grade": _grade(report, result, report.cause(result)),
        "review": _review(report, result),
    }


def _facets(report: Report, row: Row) -> dict[str, dict[str, str]]:
    case, result = row
    outcome = "unscored" if result.score is None else "low" if result.is_low else "passed"
    cause, kind, count = report.cause(result), kind_of(case), constraint_count(case)
    facets: dict[str, dict[str, str]] = {
        "outcome": {outcome: report.label(outcome, _OUTCOMES)},
        "dimension": {case.dimension: report.dimension(case.dimension)},
        "category": {case.category: case.category} if case.category else {},
        "critical": {"yes": report.say("Must pass", "必须通过")} if case.critical else {},
        "level": {str(case.level): f"L{case.level}"},
        "cause": {cause: cause} if cause else {},
        "kind": {kind: report.kind(kind)} if kind else {},
        "domain": {case.domain: report.domain(case.domain)},
        "constraints": {} if count is None else {str(count): str(count)},
        "channel": {result.channel: report.label(result.channel, CHANNELS)} if result.channel else {},
        "flag": {flag: report.label(flag, FLAGS) for flag in result.flags},
        "review": {mark: report.label(mark, _REVIEWS) for mark in _review_marks(result)},
    }
    return {name: values for name, values in facets.items() if values}


def _review_marks(result: Result) -> Iterator[str]:
    if result.review and result.review.score is not None:
        yield "overridden"
    if result.review and result.review.rubric_needs_fixing:
        yield "rubric_needs_fixing"


def _turns(report: Report, row: Row) -> Iterator[dict[str, Any]]:
    case, result = row
    if not (result.dialog and result.dialog.messages):
        # Nothing was said, so the page shows what would have been.
        for role, content in case.turns:
            yield {"role": "scripted" if role == "assistant" else role, "text": clipped(content)}
        return
    for message in result.dialog.messages:
        is_scripted = message.role == "assistant" and message.answers is None
        turn: dict[str, Any] = {
            "role": "scripted" if is_scripted else message.role,
            "text": clipped(message.content),
        }
        if message.answers is not None and (parts := outline(turn["text"])):
            turn["outline"] = parts
        if message.steps:
            turn["steps"] = [
                {"text": clipped(step.content), "calls": [clipped(str(call)) for call in step.calls]}
                for step in message.steps
            ]
        if message.reasoning:
            turn["reasoning"] = clipped(message.reasoning)
        is_last_reply = (
            message.answers is not None and (result.dialog.through(message.answers) or [None])[-1] is message
        )
        if is_last_reply and (grade := result.turns.get(message.answers or 0)):
            cause = report.cause(result.model_copy(update={"cause": grade.cause}))
            turn["grade"] = _grade(report, grade, cause)
            turn["reference"] = clipped(case.context[message.answers or 0].reference_answer)
        yield turn


def _grade(report: Report, grade: Grade, cause: str) -> dict[str, Any]:
    given = {finding.detail for finding in grade.findings} | {verdict.reason for verdict in grade.verdicts}
    return {
        "score": _badge(report, grade.score),
        "cause": cause,
        "detail": "" if grade.detail in given else clipped(report.detail(grade.detail)),
        "metrics": [
            f"{report.label(name, METRICS)} {percent(value)}" for name, value in grade.metrics.items()
        ],
        "checks": [
            {
                "name": " · ".join(filter(None, (finding.kind, finding.rule))),
                "bare": finding.bare_answer and clipped(finding.bare_answer),
                "score": _badge(report, finding.score, report.say("undecided", "未判定")),
                "detail": clipped(report.detail(finding.detail)),
            }
            for finding in grade.findings
        ],
        "verdicts": [_verdict(report, verdict) for verdict in grade.verdicts],
    }


def _verdict(report: Report, verdict: Verdict) -> dict[str, Any]:
    return {
        "name": verdict.judge,
        "score": _badge(report, verdict.score),
        "cause": report.label(verdict.cause, CAUSES) if verdict.score is None else "",
        "reason": clipped(verdict.reason),
        "marks": [f"{name} {mark:.3g}/5" for name, mark in verdict.sub_scores.items()],
        "raw": clipped(verdict.raw),
    }


def _review(report: Report, result: Result) -> dict[str, Any] | None:
    if not (review := result.review):
        return None
    original = result.model_copy(update={"cause": review.original_cause})
    return {
        "original": None if review.score is None else _badge(report, review.original_score),
        "cause": report.cause(original),
        "note": clipped(review.note),
        "by": " · ".join(filter(None, (review.reviewer, review.time))),
    }


def _badge(report: Report, score: float | None, otherwise: str = "") -> tuple[str, str]:
    """A tone of the theme, and a text."""
    if score is None:
        return "plain", otherwise or report.say("unscored", "未评分")
    return "bad" if score < PASS_MARK else "good", percent(score)
