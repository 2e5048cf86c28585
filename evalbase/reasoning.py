"""Part a model's inline reasoning from its answer."""

from __future__ import annotations

import re
from collections.abc import Iterator

END_MARK = re.compile(
    r"<\|(?:endoftext|im_end|eot_id|eom_id|end_of_text|end|EOT|file_separator|file_sep|fim_pad|return|user)\|>"
    r"|<｜end▁of▁sentence｜>|</s>|<eos>|<end_of_turn>|<seed:eos>"
)
_TAG = re.compile(r"(?i:</?(?:seed:)?think(?:ing)?>)|\[/?THINK\]|◁/?think▷")
# gpt-oss's channels, and what is left of them when a server drops the special tokens.
_CHANNELS = re.compile(
    r"\s*(?:<\|start\|>assistant)?<\|channel\|>|.*?<\|end\|><\|start\|>assistant<\|channel\|>", re.DOTALL
)
_FINAL = re.compile(r"<\|channel\|>final(?: *<\|constrain\|>\w*)?<\|message\|>")
_CHANNEL_MARK = re.compile(r"<\|start\|>assistant|<\|channel\|>[^<]{0,100}|<\|(?:message|end|call)\|>")
_BARE_ANALYSIS = re.compile(r"\s*analysis(?=[A-Z][\w']*,? [a-z]|[\u4e00-\u9fff])")
_BARE_FINAL = "assistantfinal"
# As Open WebUI and Dify fold it away.
_DETAILS = re.compile(
    r"""\s*<details(?:[^>]{0,200}type=["']reasoning["'][^>]{0,200}>(?:\s*<summary>[^<]{0,200}</summary>)?"""
    r"|[^>]{0,300}>\s*<summary>[^<]{0,20}?(?:think|thought|reason|思考|推理)[^<]{0,200}</summary>)",
    re.IGNORECASE,
)
_MAY_OPEN_REASONING = re.compile(r"\s*(?:[<\[◁]|analysis)")
_LONGEST_MARK = 40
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
    """Return `(reasoning, answer)`. Text with no reasoning and no end mark comes back unchanged, as the answer."""
    reasoning, answer = _by_channels(text) or _by_details(text) or _by_tags(text)
    end = len(answer.rstrip())
    marks = END_MARK.finditer(answer, max(end - _LONGEST_MARK, 0))
    cut = next((mark.start() for mark in marks if mark.end() == end and mark[0] != "</s>"), None)
    return reasoning, answer[:cut]


def is_unfinished(text: str) -> bool:
    """Whether it is all reasoning, which ended before an answer began."""
    reasoning, answer = split_reasoning(text) if _MAY_OPEN_REASONING.match(text) else ("", text)
    return bool(reasoning) and not answer.strip()


def _by_channels(text: str) -> tuple[str, str] | None:
    if "<|channel|>" in text and _CHANNELS.match(text):
        before, *finals = _FINAL.split(text)
        answer = finals[0].partition("<|end|>")[0].partition("<|return|>")[0] if finals else ""
        return _CHANNEL_MARK.sub("\n", before).strip(), answer
    if text.lstrip().startswith("analysis") and (_BARE_FINAL in text or _BARE_ANALYSIS.match(text)):
        reasoning, _, answer = text.lstrip().removeprefix("analysis").partition(_BARE_FINAL)
        return reasoning.strip(), answer
    return None


def _by_details(text: str) -> tuple[str, str] | None:
    opening = _DETAILS.match(text)
    if opening is None:
        return None
    reasoning, _, answer = text[opening.end() :].partition("</details>")
    gap = _GAP.match(answer)
    return reasoning.strip(), answer[gap.end() if gap else 0 :]


def _by_tags(text: str) -> tuple[str, str]:
    """Reasoning is a `<think>` block that starts a line, closed or not, and all that precedes a `</think>` which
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
        if "/" not in tag[0]:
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
