"""The CSV: a row for each case and repeat, which opens rightly in Excel."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence

from dialeval.reports.figures import Row

# Excel's cell holds 32,767 UTF-16 units, and spills the rest over the next rows.
_CELL_UNITS = 32_000
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def render(rows: Sequence[Row]) -> bytes:
    records = [_record(row) for row in rows]
    extra = [_extra(row) for row in rows]
    text = io.StringIO(newline="")
    writer = csv.DictWriter(text, [*records[0], *sorted({name for fields in extra for name in fields})])
    writer.writeheader()
    for record, more in zip(records, extra, strict=True):
        writer.writerow({name: _cell(value) for name, value in (record | more).items()})
    # Without the byte-order mark, Excel reads the file in the local code page.
    return text.getvalue().encode("utf-8-sig", "replace")


def _record(row: Row) -> dict[str, object]:
    case, result = row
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
    }


def _extra(row: Row) -> dict[str, float]:
    sub_scores = {f"sub_score.{name}": mark for name, mark in row.result.sub_scores.items()}
    return sub_scores | {f"metric.{name}": value for name, value in row.result.metrics.items()}


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, 4)
    if not isinstance(value, str):
        return value
    text = _CONTROL.sub("\ufffd", value)
    units = text.encode("utf-16-le", "replace")
    if len(units) > 2 * _CELL_UNITS:
        text = " […] ".join(
            end.decode("utf-16-le", "ignore") for end in (units[:_CELL_UNITS], units[-_CELL_UNITS:])
        )
    return "'" + text if _FORMULA.match(text) else text
