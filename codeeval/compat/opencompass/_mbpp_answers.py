"""Finds the code in an answer to OpenCompass's MBPP prompts, by its rules and in time linear in the text."""

from __future__ import annotations

import re
from collections import deque
from itertools import product

_FENCE = "```"
_DONE = r"\[DONE\]"
# Without brackets the word is a marker only where code would not hold it: alone at a line's end.
_BARE_DONE = r"(?:^[ \t]*|(?<=')[ \t]*)\[?DONE\]?(?=[ \t\r]*$)"
_MARKERS = [(begin, done) for done in (_DONE, _BARE_DONE) for begin in (r"\[BEGIN\]", "BEGIN")]
# What follows the first marker, and what precedes the second.
_QUOTINGS = ((r"\s*'", True), (r"\s*'", False), ("", False))
_ANY_DONE = re.compile(f"{_DONE}|{_BARE_DONE}", re.MULTILINE)
_LABEL = re.compile(r"\A(?:python|\w+(?=[ \t\r]*\n))")
_DEFINITION = re.compile(r"^def ", re.MULTILINE)


def code_in(answer: str) -> str:
    finders = (_between_markers, _fenced, _after_marker, _quoted)
    code = next((found for find in finders if (found := find(answer)) is not None), answer)
    code = code.partition(_FENCE)[0]
    if done := _ANY_DONE.search(code):
        code = code[: done.start()].rstrip().removesuffix("'")
    return code.replace("\\_", "_").strip()


def _between_markers(text: str) -> str | None:
    for (quote, is_closed), (begin, done) in product(_QUOTINGS, _MARKERS):
        opening = re.search(begin + quote, text)
        body = opening and _before_last(done, text[opening.end() :], is_closed)
        if body is not None:
            return body
    return None


def _before_last(marker: str, text: str, after_quote: bool) -> str | None:
    ends, searched = deque[int](maxlen=1), 0
    for found in re.finditer(marker, text, re.MULTILINE):
        before = text[searched : found.start()].rstrip()
        if not after_quote:
            ends.append(found.start())
        elif before.endswith("'"):
            ends.append(searched + len(before) - 1)
        searched = found.end()
    return text[: ends[0]] if ends else None


def _fenced(text: str) -> str | None:
    _, labelled, rest = text.partition(f"{_FENCE}python")
    if labelled and _FENCE in rest:
        return rest
    before, fence, after = text.partition(_FENCE)
    if not fence:
        return None
    only_closes = _FENCE not in after and _DEFINITION.search(before) and not _DEFINITION.search(after)
    return before if only_closes else _LABEL.sub("", after)


def _after_marker(text: str) -> str | None:
    opening = re.search(r"\[BEGIN\]\s*'", text) or re.search(r"\[BEGIN\]", text)
    return opening and text[opening.end() :]


def _quoted(text: str) -> str | None:
    return _before_last(_DONE, text.partition("'")[2], after_quote=True)
