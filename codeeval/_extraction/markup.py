"""What surrounds the code in an answer: reasoning, fences and end-of-text marks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from codeeval._extraction.lines import read_line
from codeeval._extraction.statements import Statement, read_statements
from evalbase.reasoning import END_MARK, split_reasoning

_FENCE_LINE = re.compile(r"^ {0,3}```", re.MULTILINE)
_TICKS = re.compile(r"`{3,}|~{3,}")
_LANGUAGE = re.compile(r"[ \t]*\{?\.?([\w+#-]*)")
_OPENING_TAGS = ("<answer>", "<code>", "<solution>", "[BEGIN]", "[PYTHON]")
_CLOSING_TAGS = ("</answer>", "</code>", "</solution>", "[DONE]", "[/PYTHON]")
_LONGEST_OPENING = 2000
_PYTHON = frozenset({"", "py", "py3", "python", "python2", "python3", "ipython", "code"})


@dataclass(frozen=True, slots=True)
class Block:
    """The text between two fences, whichever side of them it is on."""

    text: str
    language: str | None
    """None outside a fence, and empty in one that names no language."""
    statements: list[Statement]

    @property
    def is_fenced(self) -> bool:
        return self.language is not None

    @property
    def may_be_python(self) -> bool:
        return self.language is None or self.language in _PYTHON

    def outlines(self, statement: Statement) -> bool:
        """In a block that claims to be Python, a line that is not is a mistake, and the answer stands."""
        return any(line.tokens == ["..."] or (line.is_prose and not self.language) for line in statement.code)


def looks_like_chat(text: str) -> bool:
    """Whether it has a fence or reasoning, or starts with a sentence."""
    if _FENCE_LINE.search(text) or split_reasoning(text)[0]:
        return True
    opening = plain(text).lstrip("\n").partition("\n")[0][:_LONGEST_OPENING]
    return opening[:1].isalpha() and read_line(opening, 0).is_prose


def plain(text: str) -> str:
    """With line breaks as Python reads them."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def before_end_mark(text: str) -> str:
    """A mark inside a string is left alone."""
    position = quotes = 0
    for line in text.split("\n") if END_MARK.search(text) else ():
        if mark := END_MARK.search(line):
            before = line[: mark.start()]
            is_quoted = (before.count("'") % 2 or before.count('"') % 2) and mark.end() < len(line)
            if not is_quoted and (quotes + _triple_quotes(before)) % 2 == 0:
                return text[:position] + before
        position += len(line) + 1
        quotes += _triple_quotes(line)
    return text


def without_reasoning(text: str) -> str:
    return split_reasoning(text)[1]


def read_blocks(text: str) -> list[Block]:
    """Text outside the fences is read as well, because a fence may lack its opening or its closing."""
    return [
        Block(content, language, read_statements(content))
        for language, content in split_at_fences(text)
        if content.strip()
    ]


def split_at_fences(text: str) -> Iterator[tuple[str | None, str]]:
    language: str | None = None
    lines: list[str] = []
    quotes = 0
    for line in text.split("\n"):
        # A docstring may show a fenced example.
        is_quoted = quotes % 2 == 1 and line.startswith(("    ", "\t"))
        fence = None if is_quoted else _find_fence(line)
        if fence is None:
            lines.append(line)
            quotes += _triple_quotes(line)
            continue
        before, label, after = fence
        yield language, "\n".join([*lines, before])
        language = label if label or language is None else None
        lines, quotes = [after], 0
        if inner := _find_fence(after):
            yield language, inner[0]
            language, lines = inner[1] or None, [inner[2]]
    yield language, "\n".join(lines)


def _triple_quotes(line: str) -> int:
    return line.count('"""') + line.count("'''")


def _find_fence(line: str) -> tuple[str, str, str] | None:
    """The text before the line's fence, the language that the fence names, and any code after it."""
    bare = line.strip()
    if bare.startswith(_OPENING_TAGS):
        return "", "code", next(bare[len(tag) :] for tag in _OPENING_TAGS if bare.startswith(tag))
    if bare.endswith(_CLOSING_TAGS) and (bare in _CLOSING_TAGS or bare.endswith(">")) and "#" not in bare:
        return next(line.rpartition(tag)[0] for tag in _CLOSING_TAGS if bare.endswith(tag)), "", ""
    ticks = _TICKS.search(line)
    if ticks is None:
        return None
    before, rest = line[: ticks.start()], line[ticks.end() :].rstrip()
    word = _LANGUAGE.match(rest)
    label, after = (word[1].lower(), rest[word.end() :].strip()) if word else ("", "")
    is_in_code = "#" in before.lstrip("# ") or before.count('"') % 2 == 1
    if before.strip() and (is_in_code or ticks[0][0] == "~" or (after and not after.endswith("```"))):
        return None
    if after and label not in _PYTHON:
        return before, "", rest.strip()
    return before, label, after
