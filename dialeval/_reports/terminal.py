"""Renders blocks as plain text."""

from __future__ import annotations

from collections.abc import Iterable

from dialeval._reports.blocks import Block, Bullets, Heading, Paragraph
from evalbase.cli.terminal import printable, table


def render(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{printable(block.text)}\n{'-' * len(block.text)}"
    if isinstance(block, Paragraph):
        return printable(f"{block.lead} {block.text}").strip()
    if isinstance(block, Bullets):
        return "\n".join(f"- {_block(item)}" for item in block.items)
    return "\n".join(table([list(map(str, row)) for row in (block.head, *block.rows)]))
