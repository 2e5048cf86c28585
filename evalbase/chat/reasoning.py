"""Part a model's inline reasoning from its answer."""

from __future__ import annotations

import re
from collections.abc import Iterator

_TAG = re.compile(r"<(/?)think(?:ing)?>", re.IGNORECASE)
# The first line's indentation stays, because the answer may be code.
_GAP = re.compile(r"\s*\n|\s*")
# An unclosed string matches too, so that no scan is made twice. None runs past a fence.
_LITERAL = re.compile(
    r"""(?P<triple>\"\"\"|''')(?:(?!\n```|(?P=triple)).)*(?P<end_of_triple>(?P=triple))?
      | "(?:[^"\\\n]|\\.)*(?P<end_of_double>")?
      | (?<!\w)[rbf]{0,2}'(?!'')(?:[^'\\\n]|\\.)*(?P<end_of_single>')?
      | (?P<comment>(?<=[ \t])\#\ [^\n]*)""",
    re.VERBOSE | re.DOTALL,
)
_BEFORE_A_LITERAL = re.compile(r"(?:[=(\[{,:+]|\b(?:in|if|and|or|not|return|yield)|\n[ \t]) *[rbf]{0,2}\Z")
_LOOK_BACK = 200


def split_reasoning(text: str) -> tuple[str, str]:
    """Return `(reasoning, answer)`. Text with no reasoning comes back unchanged, as the answer.

    Reasoning is a `<think>` block that starts a line, closed or not, and all that precedes a `</think>` which
    nothing opened (some chat templates open it in the prompt). A block in mid-line is taken as a quotation,
    and so is a tag in a string or a comment of code.
    """
    thoughts: list[str] = []
    answer: list[str] = []
    position = 0
    thinking = quoting = False
    previous_end = 0
    for tag in _tags(text):
        before = text[previous_end : tag.start()]
        starts_line = not before.rpartition("\n")[2].strip() and ("\n" in before or previous_end == position)
        previous_end = tag.end()
        if not tag[1]:
            if thinking:
                continue
            quoting = not starts_line
            if starts_line:
                answer.append(text[position : tag.start()])
                position, thinking = tag.end(), True
        elif quoting:
            quoting = False
        else:
            if not thinking:
                thoughts += answer
                answer = []
            thoughts.append(text[position : tag.start()])
            position, thinking = tag.end(), False
    if thinking:
        thoughts.append(text[position:])
    elif gap := position and _GAP.match(text, position):
        answer.append(text[gap.end() :])
    else:
        return "", text
    return (
        "\n".join(part.strip() for part in thoughts if part.strip()),
        "".join(part for part in answer if part.strip()),
    )


def _tags(text: str) -> Iterator[re.Match[str]]:
    literals = (found for found in _LITERAL.finditer(text) if _TAG.search(found[0]) and _is_code(found))
    start = end = 0
    for tag in _TAG.finditer(text):
        while end <= tag.start():
            literal = next(literals, None)
            start, end = literal.span() if literal else (len(text), len(text))
        if tag.start() < start:
            yield tag


def _is_code(literal: re.Match[str]) -> bool:
    """Prose has quotation marks too, and may leave one open. So what stands around them must look like code."""
    before = literal.string[max(literal.start() - _LOOK_BACK, 0) : literal.start()]
    if literal["comment"]:
        return before.rpartition("\n")[2].startswith(("    ", "\t"))
    is_closed = literal["end_of_triple"] or literal["end_of_double"] or literal["end_of_single"]
    runs_on = literal.string[literal.end() : literal.end() + 1].isalnum()
    return bool(is_closed and not runs_on and _BEFORE_A_LITERAL.search(before))
