"""Groups lines into outermost statements, and says which names each one binds and uses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from codeeval._extraction.lines import CLAUSES, COMPOUND, STRING, Line, is_name, outside_brackets, read_lines

_PLACEHOLDERS = ([STRING], ["pass"], ["..."])


class Kind(Enum):
    PROSE = auto()
    IMPORT = auto()
    FUNCTION = auto()
    CLASS = auto()
    ASSIGNMENT = auto()
    ACTION = auto()


@dataclass(eq=False)
class Statement:
    parts: list[list[Line]]
    """Each decorator and each clause, such as `else`, is a part with a margin of its own."""

    @cached_property
    def code(self) -> list[Line]:
        return [line for part in self.parts for line in part if line.tokens]

    @cached_property
    def head(self) -> Line:
        return next((line for line in self.code if line.tokens[0] != "@"), self.code[0])

    @property
    def start(self) -> int:
        return self.code[0].start

    @cached_property
    def kind(self) -> Kind:
        tokens = _without_async(self.head.tokens)
        if self.head.is_prose or tokens[0] == "@":
            return Kind.PROSE
        kinds = {"def": Kind.FUNCTION, "class": Kind.CLASS, "import": Kind.IMPORT, "from": Kind.IMPORT}
        return kinds.get(tokens[0]) or (Kind.ASSIGNMENT if _assigned(tokens) else Kind.ACTION)

    @property
    def is_definition(self) -> bool:
        return self.kind in (Kind.FUNCTION, Kind.CLASS)

    @cached_property
    def binds(self) -> frozenset[str]:
        if self.kind is Kind.PROSE:
            return frozenset()
        if self.is_definition:
            return frozenset(_without_async(self.head.tokens)[1:2])
        return frozenset(name for line in self.code for name in _bound(line.tokens))

    @cached_property
    def mentions(self) -> frozenset[str]:
        """Every name and keyword, attributes too."""
        return frozenset(word for line in self.code for word in (*line.tokens, *line.formatted))

    @cached_property
    def uses(self) -> frozenset[str]:
        """The global names that it may read."""
        if self.kind is Kind.IMPORT:
            return frozenset()
        names = {name for line in self.code for name in (*_variables(line.tokens), *line.formatted)}
        return frozenset(names - self._locals() if self.kind is Kind.FUNCTION else names)

    @property
    def package(self) -> str:
        """Of an import: the first name in it."""
        return "".join(self.head.tokens[1:2])

    @cached_property
    def registrars(self) -> frozenset[str]:
        """Of a definition: the first name of each decorator, which may keep it in a table."""
        decorators = self.code[: self.code.index(self.head)]
        return frozenset(name for line in decorators for name in line.tokens[1:2])

    @property
    def sets_a_part(self) -> bool:
        """Whether its last line assigns to an item or an attribute."""
        tokens = self.code[-1].tokens
        marks = (token for _, token in outside_brackets(tokens) if token not in ("==", "!=", "<=", ">="))
        return tokens[1:2] in (["."], ["["], ["("]) and any(mark.endswith("=") for mark in marks)

    @cached_property
    def methods(self) -> frozenset[str]:
        heads = (_without_async(line.tokens) for line in self.code if self.kind is Kind.CLASS)
        return frozenset(tokens[1] for tokens in heads if len(tokens) > 1 and tokens[0] == "def")

    @cached_property
    def is_stub(self) -> bool:
        """A signature with nothing but a docstring or a placeholder under it."""
        return self.is_definition and all(_is_placeholder(line.tokens) for line in self.code)

    @property
    def is_unfinished(self) -> bool:
        last = self.code[-1]
        return last.is_unfinished or last.opens_block

    def source(self, margin: str = "") -> str:
        """Moved to `margin`. The inside of a multi-line string stays as it is."""
        return "".join(
            f"{margin}{line.margin.removeprefix(part[0].margin)}{line.text}\n" if line.text else "\n"
            for part in self.parts
            for line in part
        )

    def _locals(self) -> set[str]:
        header = self.head.tokens
        names = {name for before, name in pairwise(header) if before in ("(", ",", "*")}
        names.update(name for line in self.code if line is not self.head for name in _assigned(line.tokens))
        names.difference_update(name for before, name in pairwise(header) if before in ("=", ":", "["))
        # What follows a bracket or a comma may also be part of an annotation or a default.
        names.difference_update(name for name, after in pairwise(header) if after in ("[", "]", "(", "."))
        return names.difference(*(line.tokens for line in self.code if line.tokens[0] == "global"))


def read_statements(text: str) -> list[Statement]:
    """A statement may start at any margin, since Markdown indents code and servers strip a first line."""
    statements: list[Statement] = []
    previous = ""
    for part in _parts(text):
        first = "" if part[0].is_prose else part[0].tokens[0]
        is_decorated = previous == "@" and first in ("@", "async", "class", "def")
        if is_decorated or (first in CLAUSES and previous in COMPOUND):
            statements[-1].parts.append(part)
        else:
            statements.append(Statement([part]))
        previous = first
    return statements


def _parts(text: str) -> Iterator[list[Line]]:
    """Each line that stands under no other, with those that stand under it."""
    part: list[Line] = []
    blanks: list[Line] = []
    body_indent = None
    for line in read_lines(text):
        if not line.tokens:
            blanks.append(line)
            continue
        if part and _is_under(part[0], body_indent, line):
            part += [*blanks, line]
            body_indent = body_indent or line.indent
        else:
            if part:
                yield part
            part, body_indent = [line], None
        blanks = []
    if part:
        yield part


def _is_under(head: Line, body_indent: int | None, line: Line) -> bool:
    is_function = head.tokens[0] == "def" and not head.is_prose
    if line.indent <= head.indent or not (head.opens_block or is_function):
        return False
    # A function keeps its badly indented lines: that syntax error is the model's.
    return line.indent >= (body_indent or 0) or (is_function and not line.is_prose)


def _without_async(tokens: list[str]) -> list[str]:
    return tokens[1:] if tokens[0] == "async" and len(tokens) > 1 else tokens


def _variables(tokens: list[str]) -> Iterator[str]:
    return (name for before, name in pairwise(["", *tokens]) if before != "." and is_name(name))


def _bound(tokens: list[str]) -> list[str]:
    if tokens[0] in ("def", "class"):
        return tokens[1:2]
    if tokens[0] not in ("import", "from") or "import" not in tokens:
        return _assigned(tokens)
    imported = tokens[tokens.index("import") + 1 :]
    return [*_variables(imported), *(["*"] if "*" in imported else [])]


def _assigned(tokens: list[str]) -> list[str]:
    """The plain names left of `=`. Setting an item or an attribute binds nothing."""
    if tokens[0] in COMPOUND:
        return []
    names: list[str] = []
    pending: list[str] = []
    is_annotation = False
    for index, token in outside_brackets(tokens):
        if token == "lambda":
            break
        if token == "=":
            names += pending
            pending = []
        elif token in (":", ";"):
            is_annotation = token == ":"
        elif is_name(token) and not is_annotation and tokens[index + 1 : index + 2] in ([","], ["="], [":"]):
            pending += [token] if index == 0 or tokens[index - 1] != "." else []
    return names


def _is_placeholder(tokens: list[str]) -> bool:
    if _without_async(tokens)[0] in ("def", "class"):
        colon = next((index for index, token in outside_brackets(tokens) if token == ":"), len(tokens))
        tokens = tokens[colon + 1 :]
    return (
        tokens in _PLACEHOLDERS or tokens[:1] in ([], ["@"]) or tokens[:2] == ["raise", "NotImplementedError"]
    )
