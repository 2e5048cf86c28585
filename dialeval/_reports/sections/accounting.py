"""What became of every dialog."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from dialeval._reports.blocks import Block, Heading, Table
from dialeval._reports.figures import grouped
from dialeval._reports.report import Report
from dialeval._scorers.labels import CHANNELS, FLAGS
from dialeval._scorers.result import Result
from evalbase.text import excerpt


def accounting(report: Report) -> Iterator[Block]:
    say = report.say
    outcomes = grouped(report.rows, lambda row: _outcome(report, row.result))
    yield Heading(say("How the dialogs were scored", "评分情况"))
    yield Table(
        say("Outcome|Dialogs|For example", "结果|对话数|示例").split("|"),
        [
            [
                outcome,
                len(rows),
                "" if rows[0].result.status == "scored" else _example(report, rows[0].result),
            ]
            for outcome, rows in sorted(
                outcomes.items(), key=lambda item: item[1][0].result.status != "scored"
            )
        ],
    )
    if flags := Counter(flag for _, result in report.rows for flag in result.flags):
        yield Table(
            say("Also noted|Dialogs", "另行统计|对话数").split("|"),
            [[report.label(flag, FLAGS), times] for flag, times in flags.most_common()],
        )


def _outcome(report: Report, result: Result) -> str:
    if result.status == "scored":
        return report.say("Scored by: ", "已评分：") + report.label(result.channel or "", CHANNELS)
    lead = (
        report.say("Unscored: ", "未评分：")
        if result.score is None
        else report.say("Scored 0: ", "记 0 分：")
    )
    return lead + report.cause(result)


def _example(report: Report, result: Result) -> str:
    return (
        f"{result.case_id}: {excerpt(report.detail(result.detail), 160)}" if result.detail else result.case_id
    )
