"""Renders blocks as Markdown in which no text can act as markup."""

from __future__ import annotations

import re
from collections.abc import Iterable

from dialeval.reports.blocks import Block, Bullets, Heading, Paragraph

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
    if isinstance(block, Bullets):
        return "\n".join(f"- {_block(item)}" for item in block.items)
    head, *rows = (
        "| " + " | ".join(_escaped(str(cell)) for cell in row) + " |" for row in (block.head, *block.rows)
    )
    return "\n".join([head, "|" + "---|" * len(block.head), *rows])


def _escaped(text: str) -> str:
    line = _INVISIBLE.sub("\ufffd", " ".join(text.split()))
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line)).translate(_ENTITIES)
