"""Knowledge density, by the number of constraints and the depth of reasoning."""

from __future__ import annotations

from collections.abc import Iterator

from dialeval.cases.dimensions import LEVELS
from dialeval.reports.blocks import Block, Heading, Paragraph, Table
from dialeval.reports.figures import Row, grouped, score_of
from dialeval.reports.report import Report

_SHADES = "🟥🟧🟨🟩"  # A quarter of the scale each.


def heat_map(report: Report) -> Iterator[Block]:
    rows = report.by_dimension.get("knowledge_density", [])
    counted = [row for row in rows if type(row.case.metadata.get("constraints")) is int]
    if not counted:
        return
    say, cells = report.say, grouped(counted, lambda row: (row.case.metadata["constraints"], row.case.level))
    yield Heading(say("Knowledge density: constraints by depth", "知识密度热力图：约束数 × 推理深度"))
    yield Table(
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
            "🟥 under 25%, 🟧 under 50%, 🟨 under 75%, 🟩 the rest. In brackets are the cases scored, of all in "
            "the cell. A cell holds few cases, so read the trend.",
            "🟥 低于 25%，🟧 低于 50%，🟨 低于 75%，🟩 其余。"
            "括号内为已评分用例数和该格用例总数。每格用例较少，宜看整体趋势。",
        )
    )


def _cell(report: Report, rows: list[Row]) -> str:
    found = score_of(rows)
    if found.score is None:
        return report.say("unscored", "未评分") if rows else "—"
    shade = _SHADES[min(int(found.score * len(_SHADES)), len(_SHADES) - 1)]
    return f"{shade} {found.score:.0%} ({found.scored}/{found.scored + found.unscored})"
