"""Every case, the lowest scores first."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import fmean

from dialeval._reports.blocks import Block, Heading, Table
from dialeval._reports.figures import Row, by_case, known_scores
from dialeval._reports.labels import CHANNELS
from dialeval._reports.reply_markup import gist
from dialeval._reports.report import Report, percent
from dialeval._runs.review_log import unreviewed
from evalbase.text import excerpt

_LAST = 2  # Sorts after any score.


def case_list(report: Report) -> Iterator[Block]:
    table = []
    for repeats in sorted(by_case(report.rows).values(), key=_mean):
        case, worst = min(repeats, key=lambda row: _mean([row]))
        mean = _mean(repeats)
        table.append(
            [
                case.case_id,
                f"{report.group(case)} L{case.level}",
                _shown(mean) + _original(report, repeats),
                report.label(worst.channel or "—", CHANNELS),
                excerpt(case.request, 45),
                gist(worst.reply or "", 45),
                report.listed(filter(None, [report.cause(worst), _mark(report, repeats)])),
            ]
        )
    yield Heading(report.say("Every case", "逐条结果"))
    head = report.say("Case|{}|Score|By|Prompt|Reply|Note", "用例|{}|得分|评分方式|提问|回复|说明")
    yield Table(head.format(report.group_heading).split("|"), table)


def _shown(mean: float) -> str:
    return percent(None if mean == _LAST else mean)


def _original(report: Report, rows: list[Row]) -> str:
    if all(result.channel != "review" for _, result in rows):
        return ""
    before = _shown(_mean([Row(case, unreviewed(result)) for case, result in rows]))
    return report.say(f" (was {before})", f"（原 {before}）")


def _mark(report: Report, rows: list[Row]) -> str:
    marked = any(result.review and result.review.rubric_needs_fixing for _, result in rows)
    return report.say("Rubric needs fixing", "评分标准待修正") if marked else ""


def _mean(rows: list[Row]) -> float:
    return fmean(known_scores(rows) or [_LAST])
