"""Extraction for a problem whose answer is pasted into a program, and so keeps its indentation."""

from __future__ import annotations

import re
from collections.abc import Sequence

from codeeval._extraction.markup import Block
from codeeval._extraction.statements import Kind

_END = re.compile(r"</code>|\n(?:END SOLUTION|[ \t]*(?:# SOLUTION END|### END SOLUTION))")


def before_snippet_end(text: str) -> str:
    """DS-1000's prompts open the gap with a mark, and a model that follows them closes it."""
    end = _END.search(text)
    return text[: end.start()] if end else text


def snippet_of(blocks: Sequence[Block]) -> str:
    """The first fenced block of code, or else the first that is not fenced. Empty if there is none."""
    code = [
        block
        for block in blocks
        if block.may_be_python and any(item.kind is not Kind.PROSE for item in block.statements)
    ]
    chosen = next((block for block in code if block.is_fenced), code[0] if code else None)
    return "" if chosen is None else chosen.text
