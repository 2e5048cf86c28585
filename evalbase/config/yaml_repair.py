"""Repairs YAML typos that have only one reading. Every line keeps its number, and block text is left alone."""

from __future__ import annotations

import re

_INDENT = re.compile(r"[ \t\u00a0\u3000]*")
_FENCE = re.compile(r"```\w*\s*$")  # copied from a page along with the example
_OPENS_BLOCK_TEXT = re.compile(r"(?:[:：]|^-)\s?[|>][-+\d]{0,2}(?:\s+#.*)?$")
_QUOTED = r"""(?<![^\s:：,，\[{])(?:"(?:[^"\\]|\\.){0,2000}"|'[^']{0,2000}'|[“”][^“”]{0,2000}[“”]|‘[^‘’]{0,2000}’)"""
_GAP = r"[ \t\u00a0\u3000]"
_KEY = rf"(?:[\w-]{{1,60}}|{_QUOTED})"
_COLON = rf"{_GAP}{{0,8}}(?:：|:(?!//|\\)){_GAP}*"
_FIRST_KEY = re.compile(rf"(?P<dash>-{_GAP}+)?(?:(?P<key>{_KEY}){_COLON})?")
_IN_BRACES = re.compile(
    rf"(?P<mark>[{{,，]){_GAP}{{0,8}}(?P<key>{_KEY}){_COLON}(?P<value>{_QUOTED})?|{_QUOTED}"
)
_WHOLE_VALUE = re.compile(rf"({_QUOTED})(?=,?\s*(?:#.*)?$)")


def repaired(text: str) -> str:
    """With spaces for tabs, ASCII for full-width marks and curly quotes, and a space after a key's colon."""
    lines = text.split("\n")
    # Beside lines that are indented with spaces, the width of a tab would be a guess.
    tab = "\t" if re.search(r"^ +[^\s#]", text, re.MULTILINE) else "  "
    block_indent = None
    for index, line in enumerate(lines):
        rest = _INDENT.sub("", line, count=1)
        margin = line[: len(line) - len(rest)]
        if not rest or _FENCE.match(line):
            lines[index] = ""
            continue
        margin = margin.replace("\t", tab).replace("\u3000", "  ").replace("\u00a0", " ")
        if block_indent is None or len(margin) <= block_indent:
            rest = _repaired_line(rest.rstrip())
            block_indent = len(margin) if _OPENS_BLOCK_TEXT.search(rest[-200:]) else None
        lines[index] = margin + rest
    return "\n".join(lines)


def _repaired_line(line: str) -> str:
    start = _FIRST_KEY.match(line)
    assert start is not None  # every part of the pattern is optional
    value = line[start.end() :]
    if value.startswith(("{", "[")):
        value = _IN_BRACES.sub(_repaired_pair, value)
    elif whole := _WHOLE_VALUE.match(value):
        value = _straight(whole[1]) + value[whole.end() :]
    return ("- " if start["dash"] else "") + (f"{_straight(start['key'])}: " if start["key"] else "") + value


def _repaired_pair(found: re.Match[str]) -> str:
    if not found["key"]:
        return _straight(found[0])
    return f"{found['mark'].replace('，', ',')}{_straight(found['key'])}: {_straight(found['value'] or '')}"


def _straight(word: str) -> str:
    return "'" + word[1:-1].replace("'", "''") + "'" if word.startswith(("“", "”", "‘")) else word
