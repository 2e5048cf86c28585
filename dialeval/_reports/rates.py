"""How every table shows a rate: with its interval, the cases that it rests on, and its bounds."""

from __future__ import annotations

from collections.abc import Mapping

from dialeval._reports.blocks import Rate, Shaded
from dialeval._reports.figures import Score
from dialeval._reports.report import Report, percent, span


def rate_head(report: Report, english: str, chinese: str) -> list[str]:
    """Follows the given headers, which have `|` between them."""
    return report.say(
        f"{english}|95% interval|Cases scored|Bounds", f"{chinese}|95% 置信区间|已评分用例|上下界"
    ).split("|")


def rate_cells(found: Score) -> list[object]:
    rate = "—" if found.score is None else Rate(found.score, found.interval)
    return [rate, span(found.interval), counted(found), bounds(found)]


def shaded(report: Report, found: Score, facets: Mapping[str, str]) -> Shaded | str:
    if found.score is None:
        return (
            report.say(f"{found.unscored} unscored", f"{found.unscored} 条未评分") if found.unscored else "—"
        )
    note = f"{span(found.interval)}, n={found.scored}"
    if found.coverage < 1:
        note += f"/{found.scored + found.unscored}, {report.say('bounds', '上下界')} {bounds(found)}"
    return Shaded(found.score, percent(found.score), note, facets)


def counted(found: Score) -> str:
    return f"{found.scored} / {found.scored + found.unscored}"


def bounds(found: Score) -> str:
    return span(found.bounds if found.coverage < 1 else None)
