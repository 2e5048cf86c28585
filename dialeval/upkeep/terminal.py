"""Renders blocks as plain text, with the columns of a table in line."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable

from dialeval.reports.blocks import Block, Bullets, Heading, Paragraph, Table


def render(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{_printable(block.text)}\n{'-' * _width(block.text)}"
    if isinstance(block, Paragraph):
        return _printable(f"{block.lead} {block.text}").strip()
    if isinstance(block, Bullets):
        return "\n".join(f"- {_block(item)}" for item in block.items)
    return _table(block)


def _table(table: Table) -> str:
    rows = [[_printable(str(cell)) for cell in row] for row in (table.head, *table.rows)]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    padded = (
        [cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows
    )
    return "\n".join("  ".join(row).rstrip() for row in padded)


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)
