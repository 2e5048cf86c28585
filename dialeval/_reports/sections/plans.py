"""Execution success and plan accuracy, side by side."""

from __future__ import annotations

from collections.abc import Iterator

from dialeval._reports.blocks import Block, Heading, Paragraph, Rate, Table
from dialeval._reports.figures import Row, grouped, metric, score_of
from dialeval._reports.rates import bounds, counted
from dialeval._reports.report import Report


def plan_rates(report: Report) -> Iterator[Block]:
    rows = [row for row in report.rows if any(finding.kind == "plan" for finding in row.result.findings)]
    if not rows:
        return
    say = report.say
    levels = sorted(grouped(rows, lambda row: row.case.level).items())
    yield Heading(say("Plans", "计划执行情况"))
    yield Table(
        say(
            "Level|Execution success|Bounds|Plan accuracy|Bounds|Cases rated|Touched something protected|Not executed",
            "难度|执行成功率|上下界|规划准确率|上下界|计入的用例|动了不该动的对象|未执行",
        ).split("|"),
        [*([f"L{level}", *_cells(part)] for level, part in levels), [say("All", "全部"), *_cells(rows)]],
    )
    yield Paragraph(
        say(
            "A plan succeeds if it reaches the goal in every hidden state and touches nothing protected. Plan "
            "accuracy gives part credit for complete and feasible steps, marked branches and a conflict that is "
            "named and resolved. Replies in prose alone are not executed: they go to the judge and show "
            "only in the bounds. Empty replies, echoes and the system's errors score 0, and are in neither rate.",
            "计划在每个隐藏状态下都达到目标，且没有动不该动的对象，才算执行成功。规划准确率按步骤是否完整、可行，"
            "是否标明分支，是否指出并化解冲突给部分分。只有文字说明的回复不执行，交给裁判，只体现在上下界中；"
            "空回复、复读和系统报错记 0 分，不计入这两项。",
        )
    )


def _cells(rows: list[Row]) -> list[object]:
    success, accuracy = (score_of(rows, metric(name)) for name in ("execution_success", "plan_accuracy"))
    rates = [
        cell
        for found in (success, accuracy)
        for cell in ("—" if found.score is None else Rate(found.score), bounds(found))
    ]
    flagged = [
        sum(flag in row.result.flags for row in rows) for flag in ("touched_protected", "not_executed")
    ]
    return [*rates, counted(success), *flagged]
