"""Whether the judge has been checked against people, in each dimension that it scored."""

from __future__ import annotations

from collections.abc import Iterator

from dialeval._reports.blocks import Block, Heading, Paragraph, Table
from dialeval._reports.report import Report, percent
from dialeval._scorers.labels import JUDGE_STANDINGS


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
                percent(report.uncalibrated.dimensions[name].score),
                percent(report.dimensions[name].score),
            ]
        )
    head = say(
        "Dimension|The judge|Rows rated|Spearman|Refitted|Raw score|Score",
        "维度|裁判|人工评分条数|Spearman|是否重新拟合|校准前得分|得分",
    )
    yield Table(head.split("|"), table)
