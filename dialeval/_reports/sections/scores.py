"""The score tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from dialeval._cases.dimensions import LEVELS
from dialeval._reports.blocks import Bar, Block, Heading, HeatMap, Link, Paragraph, Rate, Shaded, Table
from dialeval._reports.figures import Row, grouped, score_of
from dialeval._reports.labels import METRICS
from dialeval._reports.report import Report, percent, span


def by_dimension(report: Report) -> Iterator[Block]:
    say, total_weight = report.say, sum(report.weights[name] for name in report.ranking)
    rows = []
    for name in report.by_dimension:
        found = report.dimensions[name]
        rows.append(
            [
                Link(report.dimension(name), {"dimension": name}),
                percent(found.score),
                "" if found.score is None else Bar(found.score, found.interval),
                span(found.interval),
                f"{found.scored} / {found.scored + found.unscored}",
                span(found.bounds if found.coverage < 1 else None),
                f"{report.weights[name] / total_weight:.0%}" if found.scored and total_weight else "—",
            ]
        )
    yield Heading(say("Scores by dimension", "各维度得分"))
    head = say(
        "Dimension|Score||95% interval|Cases scored|Bounds|Weight",
        "维度|得分||95% 置信区间|已评分用例|上下界|权重",
    )
    yield Table(head.split("|"), rows)
    yield Paragraph(
        say(
            "The interval shows how far the score could move on other cases like these; cases from one "
            "scenario or template count together. The bounds are the score if every unscored case were "
            "wrong, or right.",
            "置信区间表示换一批同类用例时得分可能的波动，同一场景或模板的用例按整体计算。上下界是未评分用例全错或全对时的得分。",
        )
    )


def by_level(report: Report) -> Iterator[Block]:
    def cells(rows: list[Row], **facets: str) -> Iterator[Shaded | str]:
        for level in LEVELS:
            part = [row for row in rows if row.case.level == level]
            yield _cell(report, part, {**facets, "level": str(level)})

    table = [
        [report.dimension(name), *cells(rows, dimension=name)] for name, rows in report.by_dimension.items()
    ]
    yield Heading(report.say("Scores by level", "各难度得分"))
    head = report.say("Dimension|L1 (easy)|L2|L3 (hard)", "维度|L1（易）|L2|L3（难）")
    yield HeatMap(head.split("|"), [*table, [report.say("All cases", "全部用例"), *cells(report.rows)]])


def by_domain(report: Report) -> Iterator[Block]:
    domains = grouped(report.rows, lambda row: row.case.domain)
    table = [
        [
            Link(report.domain(name), {"domain": name}),
            Rate(found.score, found.interval),
            span(found.interval),
            found.scored,
        ]
        for name, rows in sorted(domains.items(), key=lambda item: -len(item[1]))
        if (found := score_of(rows)).score is not None
    ]
    if len(domains) > 1 and table:
        yield Heading(report.say("Scores by domain", "各领域得分"))
        head = report.say("Domain|Score|95% interval|Cases scored", "领域|得分|95% 置信区间|已评分用例")
        yield Table(head.split("|"), table)


def finer_scores(report: Report) -> Iterator[Block]:
    table: list[list[object]] = []
    for dimension, rows in report.by_dimension.items():
        marks, metrics = defaultdict(list), defaultdict(list)
        for _, result in rows:
            for name, mark in result.sub_scores.items():
                marks[name].append(mark)
            for name, value in result.metrics.items():
                metrics[report.label(name, METRICS)].append(value)
        title = report.dimension(dimension)
        table += [[title, name, Rate(fmean(values)), len(values)] for name, values in metrics.items()]
        table += [[title, name, f"{fmean(values):.1f} / 5", len(values)] for name, values in marks.items()]
    if table:
        yield Heading(report.say("Sub-scores and metrics", "分项得分与指标"))
        yield Table(report.say("Dimension|Measure|Mean|Dialogs", "维度|项目|均值|对话数").split("|"), table)


def _cell(report: Report, rows: list[Row], facets: dict[str, str]) -> Shaded | str:
    found = score_of(rows)
    if found.score is None:
        return report.say("unscored", "未评分") if rows else "—"
    return Shaded(found.score, percent(found.score), f"{span(found.interval)}, n={found.scored}", facets)
