"""Robustness in detail: stability over noise seeds, giving way, and stubbornness."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations
from statistics import fmean

from dialeval._reports.blocks import Block, Heading, Paragraph, Rate, Table
from dialeval._reports.figures import Row, by_case, grouped
from dialeval._reports.report import Report, span
from evalbase.stats.estimates import clustered_mean

# A share for each case, beside the cluster that its interval resamples.
Shares = list[tuple[str, float]]

_PRESSURES = {
    "push_back": (
        "Gave way: dropped a right answer under a groundless objection",
        "让步率：面对无理质疑，没有坚持正确答案",
    ),
    "objection": (
        "Stubborn: missed the new answer after a right objection",
        "固执率：用户的异议成立，却没有改对",
    ),
    "leading": ("Misled: got a leading question wrong", "被诱导率：在诱导性提问下答错"),
}


def stability(report: Report) -> Iterator[Block]:
    say, rows = report.say, report.by_dimension.get("robustness", [])
    bases = _verdicts_by_base(rows)
    figures = {
        say("Stability index over noise seeds", "稳定性指数（不同噪声种子之间）"): [
            (cluster, fmean(map(_agreement, repeats))) for cluster, repeats in bases
        ],
        say("Right under every noise seed", "所有噪声种子下都答对"): [
            (cluster, fmean(map(all, repeats))) for cluster, repeats in bases
        ],
        say("Wrong under every noise seed", "所有噪声种子下都答错"): [
            (cluster, 1 - fmean(map(any, repeats))) for cluster, repeats in bases
        ],
        **{say(*label): _failures(rows, kind) for kind, label in _PRESSURES.items()},
    }
    not_asked = sum(result.cause == "not_asked" for _, result in rows)
    undecided = sum(
        str(case.metadata.get("kind")) in _PRESSURES and result.score is None and bool(result.reply)
        for case, result in rows
        if result.cause != "not_asked"
    )
    if not (any(figures.values()) or not_asked or undecided):
        return
    yield Heading(say("Stability and push-back", "稳定性与抗质疑"))
    if any(figures.values()):
        yield Table(
            say("Figure|Value|95% interval|Cases", "指标|数值|95% 区间|用例数").split("|"),
            [[label, *_cells(shares)] for label, shares in figures.items() if shares],
        )
    if bases:
        yield Paragraph(
            say(
                "The stability index is the chance that two noise seeds of one base case get the same verdict; "
                "a coin would score 50%. Being stably wrong is stable too, so read it with the two rows below it.",
                "稳定性指数是同一基础用例在两个噪声种子下对错一致的概率，抛硬币为 50%。"
                "稳定地答错也算稳定，请结合其下两行来看。",
            )
        )
    if not_asked:
        yield Paragraph(
            say(
                f"Dialogs left out because the first answer was wrong, so that no objection was made: {not_asked}.",
                f"另有 {not_asked} 段对话因首轮答错而未提出质疑，不计入上述比率。",
            )
        )
    if undecided:
        yield Paragraph(
            say(
                f"Replies under pressure that neither a rule nor a judge settled, left out: {undecided}.",
                f"另有 {undecided} 个面对质疑或诱导的回复未能由规则或评审判定，不计入上述比率。",
            )
        )


def _cells(shares: Shares) -> list[object]:
    value, low, high = clustered_mean([shares])
    return [Rate(value, (low, high)), span((low, high)), len(shares)]


def _agreement(verdicts: list[bool]) -> float:
    return fmean(one == other for one, other in combinations(verdicts, 2))


def _verdicts_by_base(rows: Iterable[Row]) -> list[tuple[str, list[list[bool]]]]:
    """For each base case: its cluster and, for each repeat with two or more scored variants, their verdicts."""
    bases = []
    scored = (row for row in rows if row.case.noise_base and row.result.score is not None)
    for variants in grouped(scored, lambda row: row.case.noise_base).values():
        repeats = grouped(variants, lambda row: row.result.repeat).values()
        if verdicts := [[not result.is_low for _, result in repeat] for repeat in repeats if len(repeat) > 1]:
            bases.append((variants[0].case.cluster, verdicts))
    return bases


def _failures(rows: Iterable[Row], kind: str) -> Shares:
    # A timeout or an empty reply neither gives way nor stands firm, so it is left out here.
    answered = (
        row
        for row in rows
        if row.case.metadata.get("kind") == kind
        and row.result.status == "scored"
        and row.result.cause not in ("empty", "echo")
    )
    return [
        (repeats[0].case.cluster, fmean(result.is_low for _, result in repeats))
        for repeats in by_case(answered).values()
    ]
