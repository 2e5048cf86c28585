"""A reply's Markdown, made readable: as an outline for the page, and without its marks for an excerpt."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from evalbase.text import excerpt

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

# Text, or a tag followed by what it holds. There are no attributes, so a reply can neither link nor load anything.
Outline = str | list[Any]

_HAS_BLOCKS = re.compile(r"\*\*|`|^ {0,3}(?:[-*+>|]|#{1,6}|\d{1,3}[.)]) ", re.MULTILINE)
# Not by the parser, which leaves **“上海”**是 as it is and takes the stars of 3*4*5 for emphasis.
_BOLD = re.compile(r"(?<![\d)])\*\*(?=\S)([^*\n]{1,300})\*\*")
_MARKS = re.compile(r"^ {0,3}(?:#{1,6} |```\w*|\|[-:| ]+$)", re.MULTILINE)
_MOST_CELLS = 5000


def outline(reply: str) -> list[Outline] | None:
    """None for a reply that reads well as it is."""
    from markdown_it.tree import SyntaxTreeNode

    if not _HAS_BLOCKS.search(reply):
        return None
    tokens = _parser().parse(reply)
    return list(_children(SyntaxTreeNode(tokens))) if len(tokens) <= 3 * _MOST_CELLS else None


def gist(reply: str, limit: int) -> str:
    return excerpt(_MARKS.sub("", _BOLD.sub(r"\1", reply)), limit)


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["table", "list", "fence", "heading", "blockquote", "backticks"])


def _children(parent: SyntaxTreeNode) -> Iterator[Outline]:
    for node in parent.children:
        if node.type == "text":
            for index, piece in enumerate(_BOLD.split(node.content)):
                yield ["strong", piece] if index % 2 else piece
        elif node.type in ("fence", "code_inline"):
            yield ["pre" if node.type == "fence" else "code", node.content]
        elif node.type == "inline":
            yield from _children(node)
        elif node.type == "heading":
            yield ["p", ["strong", *_children(node)]]
        elif node.type == "list_item":
            # With the reply's own number, which may be a rank.
            yield [
                "li",
                ["span", f"{node.info}{node.markup} " if node.info else "• "],
                ["div", *_children(node)],
            ]
        else:
            yield [node.tag, *_children(node)]
