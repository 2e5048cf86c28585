"""How the scores came about: what became of every dialog, the judge's calibration, and people's reviews."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from dialeval._reports.blocks import Block, Heading, Paragraph, Table
from dialeval._reports.figures import grouped
from dialeval._reports.labels import CHANNELS, FLAGS, JUDGE_STANDINGS
from dialeval._reports.report import Report, percent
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


def calibration(report: Report) -> Iterator[Block]:
    say, used = report.say, report.run.manifest.calibration
    if used is None or not report.judge_standings:
        return
    yield Heading(say("Calibration of the judge", "裁判校准"))
    yield Paragraph(
        say(
            f"From {used.file}. A judge is reliable where its Spearman correlation with people's scores "
            f"is at least {used.threshold:g}.",
            f"依据 {used.file}。裁判与人工评分的 Spearman 相关系数不低于 {used.threshold:g} 即视为可靠。",
        )
    )
    table = []
    for name, status in report.judge_standings.items():
        found = used.dimensions.get(name)
        table.append(
            [
                report.dimension(name),
                report.label(status, JUDGE_STANDINGS),
                found.rows if found else "—",
                f"{found.spearman:.3f}" if found and found.spearman is not None else "—",
                say("Yes", "是") if name in used.adjustments else say("No", "否"),
                percent(report.uncalibrated.dimensions.get(name, report.uncalibrated.own).score),
                percent(report.dimensions.get(name, report.own).score),
            ]
        )
    head = say(
        "Dimension|The judge|Rows rated|Spearman|Refitted|Raw score|Score",
        "维度|裁判|人工评分条数|Spearman|是否重新拟合|校准前得分|得分",
    )
    yield Table(head.split("|"), table)


def reviews(report: Report) -> Iterator[Block]:
    say, repeated = report.say, report.run.manifest.repeats > 1
    table = [
        [
            f"{result.case_id} #{result.repeat}" if repeated else result.case_id,
            report.dimension(result.dimension),
            say("Unscored", "未评分") if review.original_score is None else percent(review.original_score),
            say("Unchanged", "未改动") if review.score is None else percent(review.score),
            say("Rubric needs fixing", "评分标准待修正") if review.rubric_needs_fixing else "",
            excerpt(review.note, 300),
            review.reviewer,
            review.time,
        ]
        for _, result in report.rows
        if (review := result.review)
    ]
    if table:
        yield Heading(say("Reviews", "人工复核"))
        head = say(
            "Case|Dimension|Original score|Reviewed score|Mark|Note|Reviewer|Time",
            "用例|维度|原始得分|复核得分|标记|备注|复核人|时间",
        )
        yield Table(head.split("|"), table)
