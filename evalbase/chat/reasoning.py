"""Part a model's inline reasoning from its answer."""

from __future__ import annotations

import re

_TAG = re.compile(r"<(/?)think(?:ing)?>", re.IGNORECASE)
# The first line's indentation stays, because the answer may be code.
_GAP = re.compile(r"\s*\n|\s*")


def split_reasoning(text: str) -> tuple[str, str]:
    """Return `(reasoning, answer)`. Text with no reasoning comes back unchanged, as the answer.

    Reasoning is a `<think>` block that starts a line, closed or not, and all that precedes a `</think>` which
    nothing opened (some chat templates open it in the prompt). A block in mid-line is taken as a quotation.
    """
    thoughts: list[str] = []
    answer: list[str] = []
    position = 0
    thinking = quoting = False
    previous_end = 0
    for tag in _TAG.finditer(text):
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
