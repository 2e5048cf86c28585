"""What someone who reads five lines should take away."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from dialeval._cases.dimensions import DIMENSIONS
from dialeval._reports.blocks import Block, Bullets, Heading, Paragraph
from dialeval._reports.caveats import caveats
from dialeval._reports.report import Report, percent, span
from evalbase.text import counted

_MEANING = {
    "ambiguity": ("telling what a pronoun, a vague word or irony means", "听懂指代、多义词和反话"),
    "context": ("keeping track of what was said and changed earlier", "记住前文并跟上用户的更正"),
    "knowledge_density": ("applying several constraints in one question", "同时处理一个问题里的多个条件"),
    "instruction": ("carrying out orders with conditions and exceptions", "执行带条件、例外或冲突的指令"),
    "robustness": (
        "staying right through typos, broken speech and push-back",
        "在错字、口误和质疑面前保持正确",
    ),
}


def headline(report: Report) -> Iterator[Block]:
    system = report.run.manifest.system
    yield Heading(report.say(f"Dialog evaluation: {system}", f"对话系统评测报告：{system}"), depth=1)
    if any(case.critical for case in report.run.cases):
        yield _critical(report)
    yield _overall(report)
    if report.by_dimension and report.own_rows:
        apart = report.say(
            "They have no dimension, and are not in the overall score.", "这些用例没有维度，不计入总分。"
        )
        yield Paragraph(apart, lead=report.say("Own cases: ", "自有用例：") + percent(report.own.score))
    if report.weakest:
        yield _weakest(report, report.weakest)
    elif len(report.lowest) > 1 and report.dimensions[report.lowest[0]].score != 1:
        yield _no_weakest(report)
    if notes := caveats(report):
        yield Paragraph("", lead=report.say("Before you rely on these scores", "解读分数前请注意"))
        yield Bullets([Paragraph(note) for note in notes])


def _overall(report: Report) -> Paragraph:
    overall = report.overall
    if overall.score is None:
        return Paragraph(
            report.say("No case that carries weight could be scored.", "计入总分的用例均未能评分。"),
            lead=report.say("No overall score.", "没有总分。"),
        )
    weighed = sum(bool(report.weights[name]) for name in report.ranking)
    cases = overall.scored + overall.unscored
    scope = report.say(
        f" in {weighed} of {len(DIMENSIONS)} dimensions", f"，覆盖 {len(DIMENSIONS)} 个维度中的 {weighed} 个"
    )
    scope = scope if report.by_dimension else ""
    return Paragraph(
        report.say(
            f"(95% interval {span(overall.interval)}), from {overall.scored} of {counted(cases, 'case')}{scope}.",
            f"（95% 置信区间 {span(overall.interval)}），基于 {cases} 条用例中已评分的 {overall.scored} 条{scope}。",
        ),
        lead=report.say("Overall score: ", "总分：") + percent(overall.score),
    )


def _weakest(report: Report, name: str) -> Paragraph:
    found, meaning = report.dimensions[name], report.say(*_MEANING[name])
    text = report.say(f"It is about {meaning}.", f"该维度考察能否{meaning}。")
    causes = Counter(report.cause(result) for _, result in report.by_dimension[name] if result.is_low)
    for cause, times in causes.most_common(1):
        text += report.say(
            f" Commonest failure: {cause} ({times} of {causes.total()}).",
            f"最常见的问题是“{cause}”（{causes.total()} 次低分中占 {times} 次）。",
        )
    if len(report.ranking) == 1:
        text += report.say(" No other dimension has a score.", "其他维度没有得分可供比较。")
    title = f"{report.dimension(name)} {percent(found.score)}"
    return Paragraph(text, lead=report.say(f"Weakest dimension: {title}.", f"最弱维度：{title}。"))


def _no_weakest(report: Report) -> Paragraph:
    names = report.listed(
        f"{report.dimension(name)} {percent(report.dimensions[name].score)}" for name in report.lowest
    )
    return Paragraph(
        report.say(
            f"These are within noise of one another: {names}.", f"以下维度之间的差距在误差范围内：{names}。"
        ),
        lead=report.say("No dimension is clearly the weakest.", "没有明显最弱的维度。"),
    )


def _critical(report: Report) -> Paragraph:
    failures, total = report.critical_failures, sum(case.critical for case in report.run.cases)
    if not failures:
        subject = "The critical case" if total == 1 else f"All {total} critical cases"
        return Paragraph(report.say(f"{subject} passed.", f"{total} 条必须通过的用例全部通过。"))
    return Paragraph(
        " | ".join(map(report.critical_fault, failures)),
        lead=report.say(
            f"{len(failures)} of {counted(total, 'critical case')} did not pass.",
            f"{total} 条必须通过的用例中有 {len(failures)} 条未通过。",
        ),
    )
