"""Each score that a person has reviewed, beside the original."""

from __future__ import annotations

from collections.abc import Iterator

from dialeval._reports.blocks import Block, Heading, Table
from dialeval._reports.report import Report, percent
from evalbase.text import excerpt


def reviews(report: Report) -> Iterator[Block]:
    say, repeated = report.say, report.run.manifest.repeats > 1
    table = [
        [
            result.case_id + f" #{result.repeat}" * repeated,
            report.dimension(result.dimension),
            say("Unscored", "未评分") if review.original_score is None else percent(review.original_score),
            say("Unchanged", "未改动") if review.score is None else percent(review.score),
            say("Rubric needs fixing", "评分标准待修正") * review.rubric_needs_fixing,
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
