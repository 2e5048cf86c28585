"""Renders blocks as Markdown in which no text can act as markup."""

from __future__ import annotations

import re
from collections.abc import Iterable

from dialeval._reports.blocks import (
    Bar,
    Block,
    Bullets,
    Heading,
    HeatMap,
    Link,
    Links,
    Paragraph,
    Rate,
    Shaded,
    Verbatim,
)
from evalbase.web.charts import SHADE_RANGES, shade

_SHADES = "🟥🟧🟨🟩"
_BAR_CELLS = 10
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# An underscore inside a word is no markup; a list marker is markup only at the start.
_MARKUP = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def render(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.depth} {_escaped(block.text)}"
    if isinstance(block, Paragraph):
        lead = f"**{_escaped(block.lead)}** " if block.lead else ""
        return (lead + _escaped(block.text)).rstrip()
    if isinstance(block, Verbatim):
        # Indented, since no line can end such a block, as it could a fence.
        lines = (_INVISIBLE.sub("\ufffd", line.expandtabs(4)) for line in block.text.strip().splitlines())
        return f"**{_escaped(block.lead)}**\n\n" + "\n".join(f"    {line}".rstrip() for line in lines)
    if isinstance(block, Bullets):
        return "\n".join(f"- {_block(item)}" for item in block.items)
    head, *rows = (
        "| " + " | ".join(_escaped(cell_text(cell)) for cell in row) + " |"
        for row in (block.head, *block.rows)
    )
    table = "\n".join([head, "|" + "---|" * len(block.head), *rows])
    key = " · ".join(map(" ".join, zip(_SHADES, SHADE_RANGES, strict=True)))
    return f"{table}\n\n{key}" if isinstance(block, HeatMap) else table


def cell_text(cell: object) -> str:
    if isinstance(cell, Rate):
        return f"{cell.share:.1%}"
    if isinstance(cell, Bar):
        return ("█" * round(cell.share * _BAR_CELLS)).ljust(_BAR_CELLS, "░")
    if isinstance(cell, Shaded):
        return f"{_SHADES[shade(cell.share)]} {cell.text} ({cell.note})"
    if isinstance(cell, Links):
        return cell.separator.join(map(cell_text, cell.items))
    return cell.text if isinstance(cell, Link) else str(cell)


def _escaped(text: str) -> str:
    line = _INVISIBLE.sub("\ufffd", " ".join(text.split()))
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line)).translate(_ENTITIES)
