"""Reads a mix of Python and prose as logical lines, and tells which is which."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass

STRING = '""'
"""Stands for any string among a line's tokens."""
CLAUSES = frozenset({"elif", "else", "except", "finally"})
COMPOUND = CLAUSES | {"async", "class", "def", "for", "if", "try", "while", "with"}

# An unclosed string matches too, so no pattern here ever fails after a long scan.
_TOKEN = re.compile(
    r"""[ \t\f]*(?:
        (?P<end>\n|\Z)
      | (?P<ignored>\#[^\n]*|\\\n)
      | (?P<letters>[rRbBuUfFtT]{0,2})(?:
            (?P<triple>\"\"\"|''')(?:[^"'\\]+|\\.?|(?!(?P=triple))["'])*(?P<closed>(?P=triple))?
          | (?P<single>["'])(?:[^"'\\\n]+|\\.?|(?!(?P=single))["'])*(?P=single)?
        )
      | (?P<number>\d[\w.]*)
      | (?P<name>\w+)
      | (?P<mark>\.\.\.|->|(?:\*\*|//|<<|>>|[-+*/%&|^@<>=!:])=|.)
    )""",
    re.VERBOSE | re.DOTALL,
)
_MARGIN = re.compile(r"[ \t]*")
_NEVER_IN_BRACKETS = re.compile(r"[ \t]*(?:def|class|return|import)[ \t]")
_NAME = re.compile(r"[^\W\d]\w*")
_KEYWORDS = frozenset(keyword.kwlist) - {"True", "False", "None"}
_SOFT_KEYWORDS = frozenset({"case", "match", "type"})
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
_OPERATORS = frozenset("+-*/%&|^@<>=~:;,.")
_NEVER_FIRST = frozenset("/%&|^<>=:;,.") | {"and", "as", "in", "is", "or"}
_NEVER_LAST = _OPERATORS - {":", ";", ",", "*"}


@dataclass(frozen=True, slots=True)
class Line:
    """A logical line: brackets, a string or a backslash may carry it over several physical ones."""

    start: int
    margin: str
    text: str
    """Without the margin and the last line break."""
    tokens: list[str]
    """Empty for a blank line or a comment."""
    formatted: list[str]
    """The words inside its f-strings, any of which may be a variable."""
    is_prose: bool
    is_unfinished: bool

    @property
    def indent(self) -> int:
        return len(self.margin.expandtabs(8))

    @property
    def opens_block(self) -> bool:
        return not self.is_prose and self.tokens[-1:] == [":"]


def read_lines(text: str) -> Iterator[Line]:
    position = 0
    while position < len(text):
        line = read_line(text, position)
        yield line
        position += len(line.margin) + len(line.text) + 1


def read_line(text: str, start: int) -> Line:
    margin = match[0] if (match := _MARGIN.match(text, start)) else ""
    tokens: list[str] = []
    formatted: list[str] = []
    depth, end = 0, len(text)
    after_operand = is_prose = is_unfinished = is_continued = False
    for match in _TOKEN.finditer(text, start):
        if match["end"] is not None:
            if depth <= 0 or not match["end"] or _NEVER_IN_BRACKETS.match(text, match.end()):
                end, is_unfinished = match.start("end"), is_unfinished or depth > 0
                break
            is_continued = True
        elif match["ignored"] is None:
            token = match["name"] or match["number"] or match["mark"] or STRING
            is_word = not match["mark"] and token not in _KEYWORDS
            is_juxtaposed = after_operand and is_word and not token == tokens[-1] == STRING
            tokens.append(token)
            if not is_continued and (is_juxtaposed or (match["mark"] and _is_foreign(token))):
                # The rest is not lexed, for a bracket or a quote in a sentence opens nothing.
                is_prose, end = True, _end_of_line(text, match.end())
                break
            if token == STRING:
                is_unfinished = bool(match["triple"]) and not match["closed"]
                if "f" in match["letters"].lower():
                    formatted += _NAME.findall(match[0])
            depth += (token in _OPENING) - (token in _CLOSING)
            after_operand = token in _CLOSING or (
                is_word and not (len(tokens) == 1 and token in _SOFT_KEYWORDS)
            )
    is_prose = is_prose or (bool(tokens) and not is_unfinished and _has_no_python_shape(tokens))
    return Line(start, margin, text[start + len(margin) : end], tokens, formatted, is_prose, is_unfinished)


def is_name(token: str) -> bool:
    return token.isidentifier() and not keyword.iskeyword(token)


def outside_brackets(tokens: list[str]) -> Iterator[tuple[int, str]]:
    depth = 0
    for index, token in enumerate(tokens):
        depth -= token in _CLOSING
        if depth <= 0:
            yield index, token
        depth += token in _OPENING


def _is_foreign(mark: str) -> bool:
    return len(mark) == 1 and mark not in _OPERATORS and mark not in _OPENING and mark not in _CLOSING


def _end_of_line(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _has_no_python_shape(tokens: list[str]) -> bool:
    first, last = tokens[0], tokens[-1]
    if first in _NEVER_FIRST or last in _NEVER_LAST:
        return True
    if first in COMPOUND:
        # A definition that lacks its colon is still code, and should fail as such.
        return ":" not in tokens and first != "def"
    if first == "from":
        return "import" not in tokens
    if last == ":":
        return first not in _SOFT_KEYWORDS
    is_label = tokens[1:2] == [":"] and first not in _KEYWORDS | _SOFT_KEYWORDS
    is_lone_word = len(tokens) == 1 and is_name(first)
    return is_lone_word or ((is_label or first in ("-", "*", "+")) and "=" not in tokens)
