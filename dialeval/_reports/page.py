"""Renders the sections of a report as one HTML page, with every transcript in place of the list of cases."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from dialeval._reports.blocks import Block, Bullets, Heading, Paragraph
from dialeval._reports.report import Report, Section, percent
from dialeval._reports.sections.case_list import case_list
from dialeval._reports.transcripts import transcripts
from evalbase.web.page import render_page

_TEMPLATE = Path(__file__).with_name("dialog.html")


def render(report: Report, sections: Mapping[Section, Sequence[Block]]) -> bytes:
    """`sections` holds the blocks of each section, under the function that made them."""
    cards: list[tuple[str, list[Block] | None]] = []
    card: list[Block] = []
    for section, blocks in sections.items():
        for block in blocks:
            if isinstance(block, Heading) and block.depth <= 2:
                card = []
                cards.append((block.text, None if section is case_list else card))
            else:
                card.append(block)
    (title, opening), *rest = cards
    answer, warnings = _split_opening(opening or [])
    axes = [
        (report.dimension(name), percent(found.score), found.score, found.interval)
        for name, found in report.dimensions.items()
        if report.by_dimension
    ]
    return render_page(
        _TEMPLATE,
        report.language,
        transcripts(report),
        command="dialeval",
        title=title,
        answer=answer,
        warnings=warnings,
        axes=axes,
        cards=rest,
    )


def _split_opening(blocks: list[Block]) -> tuple[list[Block], list[Block]]:
    """The answer, and the warnings: a list, with the bare lead that announces it."""
    starts = (
        index
        for index, block in enumerate(blocks)
        if isinstance(block, Bullets) or (isinstance(block, Paragraph) and not block.text)
    )
    start = next(starts, len(blocks))
    return blocks[:start], blocks[start:]
