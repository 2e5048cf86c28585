"""The CSV: a row for each case and repeat, which opens rightly in Excel."""

from __future__ import annotations

from collections.abc import Sequence

from dialeval._engine.dialog import calls_in
from dialeval._reports.figures import Row
from dialeval._runs.review_log import unreviewed
from evalbase.files.tables import to_csv

_COLUMNS = (
    *("case_id", "repeat", "dimension", "level", "domain", "status", "score", "channel", "anomaly", "flags"),
    *("cause", "detail", "prompt", "reference_answer", "reply", "seconds", "prompt_tokens"),
    *("completion_tokens", "raw_score", "original_score", "original_status", "overridden"),
    *("rubric_needs_fixing", "review_note", "reviewer"),
)
# These stand only in the reports of runs that have them.
_OPTIONAL = ("category", "critical", "tool_calls")


def is_ours(content: bytes) -> bool:
    """False once someone has added a column, so that their work is not overwritten."""
    first_line = content.partition(b"\n")[0].decode("utf-8-sig", "replace")
    header = [name.strip('"\r') for name in first_line.split(",")]
    return (
        tuple(
            name
            for name in header
            if not name.startswith(("sub_score.", "metric.")) and name not in _OPTIONAL
        )
        == _COLUMNS
    )


def render(rows: Sequence[Row]) -> bytes:
    extra = [_extra(row) for row in rows]
    columns = [*_COLUMNS, *sorted({name for fields in extra for name in fields})]
    records = [_record(row) | more for row, more in zip(rows, extra, strict=True)]
    return to_csv([{name: _rounded(value) for name, value in each.items()} for each in records], columns)


def _record(row: Row) -> dict[str, object]:
    case, result = row
    review, original = result.review, unreviewed(result)
    replies = result.dialog.replies if result.dialog else []

    def total(field: str) -> float | None:
        known = [value for reply in replies if (value := getattr(reply, field)) is not None]
        return sum(known) if known else None

    return {
        "case_id": case.case_id,
        "repeat": result.repeat,
        "dimension": case.dimension,
        "level": case.level,
        "domain": case.domain,
        "status": result.status,
        "score": result.score,
        "channel": result.channel,
        "anomaly": int(result.status != "scored" or bool(result.flags)),
        "flags": " ".join(result.flags),
        "cause": result.cause,
        "detail": result.detail,
        "prompt": case.prompt,
        "reference_answer": case.reference_answer,
        "reply": result.reply,
        **{field: total(field) for field in ("seconds", "prompt_tokens", "completion_tokens")},
        "raw_score": result.raw_score,
        "original_score": original.score,
        "original_status": original.status,
        "overridden": int(result.channel == "review"),
        "rubric_needs_fixing": int(bool(review and review.rubric_needs_fixing)),
        "review_note": review and review.note,
        "reviewer": review and review.reviewer,
    }


def _extra(row: Row) -> dict[str, object]:
    calls = calls_in(row.result.dialog.messages) if row.result.dialog else []
    optional = zip(
        _OPTIONAL, (row.case.category, int(row.case.critical), "\n".join(map(str, calls))), strict=True
    )
    sub_scores = {f"sub_score.{name}": mark for name, mark in row.result.sub_scores.items()}
    metrics = {f"metric.{name}": value for name, value in row.result.metrics.items()}
    return {**{name: value for name, value in optional if value}, **sub_scores, **metrics}


def _rounded(value: object) -> object:
    return round(value, 4) if isinstance(value, float) else value
