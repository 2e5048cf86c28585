"""Where the points were lost: clusters of low scores, and typical wrong replies."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from dialeval._reports.blocks import Block, Heading, Link, Links, Paragraph, Table, Verbatim
from dialeval._reports.figures import Row, by_case, grouped
from dialeval._reports.reply_markup import outline
from dialeval._reports.report import CATEGORY, Report, percent
from dialeval._reports.traits import shared_traits
from evalbase.text import counted, excerpt, shortened

_EXAMPLES = 3
_CLUSTERS = 12
_TURNS_SHOWN = 8
_REPLY_CHARS = 1200


def typical_failures(report: Report) -> Iterator[Block]:
    rows = report.by_dimension[report.weakest] if report.weakest else report.rows
    # One from each cluster in turn, so that the examples differ.
    dealt = (row for round_ in zip_longest(*clusters(rows)) for row in round_ if row)
    examples = [repeats[0] for repeats in by_case(dealt).values()][:_EXAMPLES]
    if examples:
        name = report.say(": ", "：") + report.dimension(report.weakest) if report.weakest else ""
        yield Heading(report.say("Typical wrong replies", "典型错误") + name)
    for case, result in examples:
        yield Heading(
            f"{report.cause(result)} · {case.case_id} · L{case.level} · {percent(result.score)}", depth=3
        )
        yield from _transcript(report, Row(case, result))


def failure_clusters(report: Report) -> Iterator[Block]:
    found = clusters(report.rows)
    if not found:
        return
    low = sum(map(len, found))
    yield Heading(report.say("Where the points were lost", "低分聚类"))
    yield Paragraph(
        report.say(
            f"Low scores: {low}, grouped by {report.group_heading.lower()} and cause, the largest group first.",
            f"共 {low} 个低分，按{report.group_heading}和原因归类，数量多的在前。",
        )
    )
    head = report.say("Cause|Count|What they share|Cases", "原因|数量|共同点|用例")
    yield Table(
        [report.group_heading, *head.split("|")],
        [_cluster_row(report, rows) for rows in found[:_CLUSTERS]],
    )
    if rest := sum(map(len, found[_CLUSTERS:])):
        yield Paragraph(
            report.say(f"Smaller groups hold the other {rest}.", f"其余 {rest} 个分散在更小的类别中。")
        )


def clusters(rows: Iterable[Row]) -> list[list[Row]]:
    """The low scorers by dimension and cause: the largest cluster first, and in each the lowest score."""
    low = sorted((row for row in rows if row.result.is_low), key=lambda row: row.result.score or 0)
    groups = grouped(low, lambda row: (row.case.dimension or CATEGORY + row.case.category, row.result.cause))
    return sorted(groups.values(), key=len, reverse=True)


def _cluster_row(report: Report, rows: list[Row]) -> list[object]:
    case, result = rows[0]
    cause = report.cause(result)
    examples = list(dict.fromkeys(case.case_id for case, _ in rows))[:_EXAMPLES]
    return [
        report.group(case),
        Link(cause, {"dimension": case.dimension, "outcome": "low", "cause": cause}),
        len(rows),
        report.say("; ", "；").join(shared_traits(report, rows)),
        Links([Link(name, {"search": name}) for name in examples], report.say(", ", "、")),
    ]


def _transcript(report: Report, row: Row) -> Iterator[Block]:
    say, (case, result) = report.say, row
    messages = list(result.dialog.messages) if result.dialog else []
    if len(messages) > _TURNS_SHOWN:
        hidden = len(messages) - _TURNS_SHOWN
        yield Paragraph(
            say(
                f"(results.jsonl has {counted(hidden, 'earlier turn')})",
                f"（更早的 {hidden} 轮见 results.jsonl）",
            )
        )
    for message in messages[-_TURNS_SHOWN:]:
        speaker = {
            "system": say("Set-up:", "系统提示："),
            "user": say("User:", "用户："),
            "assistant": say("Script:", "预设回复：")
            if message.answers is None
            else say("System:", "系统："),
        }[message.role]
        text = message.content
        # The two ends of a long prompt may both be table or boilerplate, with the request between them.
        if message.role == "user" and case.prompt in text and case.request != case.prompt:
            text = say("(background left out) ", "（背景资料略）") + case.request
        for call in message.calls:
            yield Paragraph(excerpt(str(call), 300), lead=say("Tool:", "工具调用："))
        if message.answers is not None and ("\n" in text.strip() or outline(text)):
            yield Verbatim(shortened(text, _REPLY_CHARS, "\n…\n"), lead=speaker)
        else:
            yield Paragraph(excerpt(text, 300) or say("(empty)", "（空）"), lead=speaker)
    if case.reference_answer:
        yield Paragraph(excerpt(case.reference_answer, 300), lead=say("Expected:", "参考答案："))
    if result.detail:
        yield Paragraph(excerpt(report.detail(result.detail), 300), lead=say("Why:", "判分依据："))
