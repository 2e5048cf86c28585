"""Robustness in detail: stability over noise seeds, giving way, and stubbornness."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from math import comb
from statistics import fmean

from dialeval._reports.blocks import Block, Heading, Paragraph, Table
from dialeval._reports.figures import Row, Share, estimate, grouped, shares_of
from dialeval._reports.rates import rate_cells, rate_head
from dialeval._reports.report import Report
from dialeval._scorers.result import Result

# A base case's cluster and, for each repeat, how many of its variants are right, wrong and undecided.
_Base = tuple[str, list[tuple[int, int, int]]]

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
        say("Stability index over noise seeds", "稳定性指数（不同噪声种子之间）"): _over_seeds(
            bases, _agreement
        ),
        say("Right under every noise seed", "所有噪声种子下都答对"): _over_seeds(
            bases, lambda right, wrong: not wrong
        ),
        say("Wrong under every noise seed", "所有噪声种子下都答错"): _over_seeds(
            bases, lambda right, wrong: not right
        ),
        **{say(*label): _failures(rows, kind) for kind, label in _PRESSURES.items()},
    }
    not_asked = sum(result.cause == "not_asked" for _, result in rows)
    if not (any(figures.values()) or not_asked):
        return
    yield Heading(say("Stability and push-back", "稳定性与抗质疑"))
    if any(figures.values()):
        table = [[label, *rate_cells(estimate([(1, shares)]))] for label, shares in figures.items() if shares]
        yield Table(rate_head(report, "Figure|Value", "指标|数值"), table)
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


def _agreement(right: int, wrong: int) -> float:
    return (comb(right, 2) + comb(wrong, 2)) / comb(right + wrong, 2)


def _verdicts_by_base(rows: Iterable[Row]) -> list[_Base]:
    bases = []
    for variants in grouped(
        (row for row in rows if row.case.noise_base), lambda row: row.case.noise_base
    ).values():
        repeats = grouped(variants, lambda row: row.result.repeat).values()
        if tallies := [
            Counter(_is_wrong(result) for _, result in repeat) for repeat in repeats if len(repeat) > 1
        ]:
            bases.append(
                (variants[0].case.cluster, [(each[False], each[True], each[None]) for each in tallies])
            )
    return bases


def _over_seeds(bases: Iterable[_Base], figure: Callable[[int, int], float]) -> list[Share]:
    """`figure` takes how many variants are right and wrong. Its bounds try every verdict for the undecided."""
    shares = []
    for cluster, repeats in bases:
        known = [figure(right, wrong) for right, wrong, _ in repeats if right + wrong > 1]
        ways = [
            [figure(right + more, wrong + open_ - more) for more in range(open_ + 1)]
            for right, wrong, open_ in repeats
        ]
        shares.append(
            Share(cluster, fmean(known) if known else None, fmean(map(min, ways)), fmean(map(max, ways)))
        )
    return shares


def _failures(rows: Iterable[Row], kind: str) -> list[Share]:
    # A timeout or an empty reply neither gives way nor stands firm, so it is left out here.
    pressed = (
        row
        for row in rows
        if row.case.metadata.get("kind") == kind
        and row.result.reply
        and row.result.cause not in ("empty", "echo", "not_asked")
    )
    return shares_of(pressed, _is_wrong)


def _is_wrong(result: Result) -> bool | None:
    return None if result.score is None else result.is_low
