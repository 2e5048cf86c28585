"""An analysis, for people."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from scipy import stats

from dialeval._reports.blocks import Block, Heading, Paragraph, Table
from dialeval._reports.report import percent
from dialeval._tools.upkeep.analysis import Analysis, CasePower, Correlation, DimensionPower
from dialeval._tools.upkeep.smaller_set import RankAgreement, SmallerSet
from evalbase.text import counted

_MOST_LISTED = 10


def analysis_blocks(analysis: Analysis) -> Iterator[Block]:
    table = analysis.table
    yield Heading(f"Systems: {len(table.systems)}, on {counted(len(table.cases), 'shared case')}")
    yield Table(
        ("System", "overall", *table.columns),
        [(name, *map(percent, scores.values())) for name, scores in analysis.system_scores().items()],
    )
    if analysis.dimensions:
        yield from _dimensions(analysis.dimensions)
    if analysis.correlations:
        yield from _correlations(analysis.correlations)
    if analysis.cases:
        yield from _cases(analysis.cases, len(table.distinct.systems))
    if analysis.smaller_set:
        yield from _smaller_set(analysis.smaller_set, len(table.cases))
        where = (
            f"Written to {analysis.output}." if analysis.output else "--output FILE writes it as a case file."
        )
        yield Paragraph(where)
    yield from map(Paragraph, dict.fromkeys(analysis.withheld.values()))
    yield from (Paragraph(warning, "warning:") for warning in analysis.warnings)


def _dimensions(dimensions: dict[str, DimensionPower]) -> Iterator[Block]:
    yield Heading("Separation and saturation")
    yield Table(
        ("Dimension", "Cases", "Lowest", "Highest", "Pairs separated", "Saturated", "Failed by all"),
        [
            (
                name,
                own.cases,
                *map(percent, (own.lowest, own.highest, own.separated, own.saturated, own.failed_by_all)),
            )
            for name, own in dimensions.items()
        ],
    )
    yield Paragraph(
        "A pair of systems is separated if its difference exceeds noise. A case is saturated if every system "
        "is above 90% on it. One that all fail may have a wrong reference."
    )


def _correlations(correlations: Sequence[Correlation]) -> Iterator[Block]:
    yield Heading("Correlation between dimensions, over systems")
    yield Table(
        ("Dimensions", "Spearman", "95% interval", "Pearson"),
        [
            (
                " and ".join(own.dimensions),
                _signed(own.spearman),
                " to ".join(map(_signed, own.interval)) if own.interval else "no variation",
                _signed(own.pearson),
            )
            for own in correlations
        ],
    )


def _cases(cases: Sequence[CasePower], systems: int) -> Iterator[Block]:
    # The r that an unrelated case falls below once in 40 times.
    chance = 2 * stats.beta.ppf(0.025, systems / 2 - 1, systems / 2 - 1) - 1
    varied = [case for case in cases if case.spread]
    best = sorted(varied, key=lambda case: -case.spread * _or_one(case.discrimination))
    backwards = [case for case in reversed(best) if _or_one(case.discrimination) < chance]
    yield Heading("Cases")
    yield Paragraph(
        f"{len(cases) - len(varied)} of {len(cases)} give every system the same score. --json lists all."
    )
    for title, listed in (
        ("Separate best", [case for case in best if _or_one(case.discrimination) > 0]),
        (f"Favour weaker systems ({len(backwards)})", backwards),
    ):
        if listed:
            yield Table(
                (title, "Dimension", "Mean", "Spread", "Discrimination"),
                [
                    (
                        own.case_id,
                        own.dimension,
                        percent(own.mean),
                        f"{own.spread:.2f}",
                        _signed(own.discrimination),
                    )
                    for own in listed[:_MOST_LISTED]
                ],
            )


def _smaller_set(small: SmallerSet, total: int) -> Iterator[Block]:
    yield Heading(f"A smaller set: {len(small.table.cases)} of {total} cases")
    held = small.held_out
    yield Table(
        ("Order kept on", "Pairs of systems", "Pairs that differ beyond noise"),
        [
            ("the systems it was chosen by", *_kept(small.fitted)),
            ("systems left out of the choice", *_kept(held)),
        ],
    )
    yield Paragraph(
        f"Random sets of the same size keep {small.random_kept:.1f} of the {held.pairs} left-out pairs. "
        f"A left-out system's overall score moves by {small.mean_error * 100:.1f} points on average."
    )
    if held.clear_kept < held.clear_pairs:
        yield Paragraph("It did not keep the ranking of new systems. Try a larger --size.", "warning:")
    elif not held.clear_pairs:
        yield Paragraph(
            "No tested pair differs beyond noise, so this says little of the ranking.", "warning:"
        )


def _kept(agreement: RankAgreement) -> tuple[str, str]:
    return f"{agreement.kept} of {agreement.pairs}", f"{agreement.clear_kept} of {agreement.clear_pairs}"


def _or_one(figure: float | None) -> float:
    return 1 if figure is None else figure


def _signed(figure: float | None) -> str:
    return "—" if figure is None else f"{figure:+.2f}"
