"""The score tables."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import fmean

from dialeval._cases.dimensions import LEVELS
from dialeval._reports.blocks import Bar, Block, Heading, HeatMap, Link, Paragraph, Shaded, Table
from dialeval._reports.figures import Row, grouped, metric, pass_k, score_of
from dialeval._reports.labels import METRICS
from dialeval._reports.rates import bounds, counted, rate_cells, rate_head, shaded
from dialeval._reports.report import Report, percent, span


def by_dimension(report: Report) -> Iterator[Block]:
    if not report.by_dimension:
        return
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
                counted(found),
                bounds(found),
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
            yield shaded(report, score_of(part), {**facets, "level": str(level)})

    if not report.by_dimension and len({case.level for case in report.run.cases}) == 1:
        return
    table = [
        [report.dimension(name), *cells(rows, dimension=name)] for name, rows in report.by_dimension.items()
    ]
    yield Heading(report.say("Scores by level", "各难度得分"))
    head = report.say("Dimension|L1 (easy)|L2|L3 (hard)", "维度|L1（易）|L2|L3（难）")
    yield HeatMap(head.split("|"), [*table, [report.say("All cases", "全部用例"), *cells(report.rows)]])


def by_category(report: Report) -> Iterator[Block]:
    table = [
        [Link(name, {"category": name}), *rate_cells(found)] for name, found in report.categories.items()
    ]
    if report.own_rows:
        table.append(
            [
                Link(report.say("All cases without a dimension", "全部无维度用例"), {"dimension": ""}),
                *rate_cells(report.own),
            ]
        )
    if table:
        yield Heading(report.say("Scores by category", "各分类得分"))
        yield Table(rate_head(report, "Category|Score", "分类|得分"), table)


def by_domain(report: Report) -> Iterator[Block]:
    domains = grouped(report.rows, lambda row: row.case.domain)
    table = [
        [Link(report.domain(name), {"domain": name}), *rate_cells(score_of(rows))]
        for name, rows in sorted(domains.items(), key=lambda item: -len(item[1]))
    ]
    if len(domains) > 1:
        yield Heading(report.say("Scores by domain", "各领域得分"))
        yield Table(rate_head(report, "Domain|Score", "领域|得分"), table)


def over_repeats(report: Report) -> Iterator[Block]:
    if not report.pass_k:
        return
    most = max(report.pass_k)
    table = [
        [report.say("All cases", "全部用例"), f"pass^{k}", *rate_cells(found)]
        for k, found in report.pass_k.items()
    ]
    for name, rows in report.by_dimension.items() if len(report.by_dimension) > 1 else ():
        table.append([report.dimension(name), f"pass^{most}", *rate_cells(pass_k(rows, most))])
    yield Heading(report.say("Passing every time", "重复测试的通过率"))
    yield Table(rate_head(report, "Cases|Figure|Value", "用例|指标|数值"), table)
    yield Paragraph(
        report.say(
            "pass^k is the chance that a case passes in each of k tries.",
            "pass^k 是同一用例连续 k 次都通过的概率。",
        )
    )


def finer_scores(report: Report) -> Iterator[Block]:
    table: list[list[object]] = []
    for dimension, rows in (report.by_dimension | {"": report.own_rows}).items():
        title = report.dimension(dimension)
        for name in dict.fromkeys(name for _, result in rows for name in result.metrics):
            # A reply without a score might have had the metric too.
            own = [row for row in rows if name in row.result.metrics or row.result.score is None]
            table.append([title, report.label(name, METRICS), *rate_cells(score_of(own, metric(name)))])
        for name in dict.fromkeys(name for _, result in rows for name in result.sub_scores):
            marks = [result.sub_scores[name] for _, result in rows if name in result.sub_scores]
            table.append([title, name, f"{fmean(marks):.1f} / 5", "—", len(marks), "—"])
    if table:
        yield Heading(report.say("Sub-scores and metrics", "分项得分与指标"))
        yield Table(rate_head(report, "Dimension|Measure|Mean", "维度|项目|均值"), table)
