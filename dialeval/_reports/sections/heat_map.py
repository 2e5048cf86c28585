"""Knowledge density, by the number of constraints and the depth of reasoning."""

from __future__ import annotations

from collections.abc import Iterator

from dialeval._cases.case import Case
from dialeval._cases.dimensions import LEVELS
from dialeval._reports.blocks import Block, Heading, HeatMap, Paragraph, Shaded
from dialeval._reports.figures import Row, grouped, score_of
from dialeval._reports.rates import shaded
from dialeval._reports.report import Report


def heat_map(report: Report) -> Iterator[Block]:
    counted = [row for row in report.rows if constraint_count(row.case) is not None]
    if not counted:
        return
    say, cells = report.say, grouped(counted, lambda row: (row.case.metadata["constraints"], row.case.level))
    yield Heading(say("Knowledge density: constraints by depth", "知识密度热力图：约束数 × 推理深度"))
    yield HeatMap(
        say(
            "Constraints|L1: look-up|L2: two steps|L3: across tables",
            "约束数|L1 直接查找|L2 两步推理|L3 跨表多步",
        ).split("|"),
        [
            [constraints, *(_cell(report, cells.get((constraints, level), [])) for level in LEVELS)]
            for constraints in sorted({constraints for constraints, _ in cells})
        ],
    )
    yield Paragraph(
        say(
            "n=8/10 means that 8 of a cell's 10 cases were scored. They are few, so read the trend.",
            "n=8/10 表示该格 10 条用例中有 8 条已评分。每格用例较少，宜看整体趋势。",
        )
    )


def constraint_count(case: Case) -> int | None:
    count = case.metadata.get("constraints")
    return count if case.dimension == "knowledge_density" and type(count) is int else None


def _cell(report: Report, rows: list[Row]) -> Shaded | str:
    facets = (
        {"level": str(rows[0].case.level), "constraints": str(constraint_count(rows[0].case))} if rows else {}
    )
    return shaded(report, score_of(rows), facets)
