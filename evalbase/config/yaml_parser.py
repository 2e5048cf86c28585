"""Parses YAML into plain values, each with its line.

PyYAML parses, but the values are built here: its own reading keeps the last of two equal keys, takes `1.10`
for 1.1, `no` for false and `12:30` for 750, and puts no bound on what aliases expand to.
"""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from evalbase.errors import InputError
from evalbase.text import encodable

MAX_CHARS = 2**20
MAX_VALUES = 20_000
MAX_NESTING = 32

Location = tuple[int | str, ...]

_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False}
_IN_CURLY_QUOTES = re.compile("[“”]([^“”]*)[“”]|‘([^‘’]*)’")
# The escapes that a Windows path makes in double quotes, as in "reports\april.json".
_ACCIDENTAL_ESCAPE = re.compile("[\0\a\b\v\f\x1b]")
_BACKSLASH_ADVICE = "in double quotes a backslash starts an escape; write / in a path, or use single quotes"
_ADVICE = {
    "'\\t'": "indent with spaces, not tabs",
    "escape": _BACKSLASH_ADVICE,
    "mapping values": "check the indentation, and put quotes around text that holds a colon",
    "expected <block end>": "check the indentation and the quotes",
    "another document": "remove the '---'",
    "end of stream": "a quote is not closed",
    "cannot start any token": "put quotes around the value",
}


class Unquoted(str):
    """Text that YAML might take for a number or a yes or no. The field that gets it knows which is meant."""


@dataclass
class Document:
    value: Any = None
    lines: dict[Location, int] = field(default_factory=dict)


def parse(text: str, path: str | os.PathLike[str]) -> Document:
    """Any fault is an InputError with its line."""
    try:
        return _Builder(text, path).build()
    except yaml.MarkedYAMLError as error:
        problem = str(error.problem).removeprefix("but ")
        advice = next((f"; {advice}" for sign, advice in _ADVICE.items() if sign in problem), "")
        # PyYAML reports an unclosed quote or key where it gives up, so point to where it began.
        is_left_open = re.search("end of stream|stream end|could not find", problem)
        mark = (is_left_open and error.context_mark) or error.problem_mark
        raise InputError(
            f"is not valid YAML: {problem}{advice}", path, mark.line + 1 if mark else None
        ) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(f"holds the control character U+{error.character:04X}", path, line) from None


class _Builder(yaml.BaseLoader):
    def __init__(self, text: str, path: str | os.PathLike[str]) -> None:
        super().__init__(text)
        self._path = path
        self._document = Document()
        self._depth = self._nodes = self._values = self._chars = 0

    def build(self) -> Document:
        try:
            root = self.get_single_node()
        except InputError:
            raise
        except (ValueError, OverflowError):  # an escape beyond Unicode
            raise self._fault(f"is not valid YAML: {_BACKSLASH_ADVICE}", self.line) from None
        self._document.value = root and self._value(root, (), 0)
        return self._document

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        self._depth, self._nodes = self._depth + 1, self._nodes + 1
        self._check_limits(self._depth, self._nodes // 2, self.line)  # half of the nodes may be keys
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node

    def fetch_flow_collection_start(self, token_class: type) -> None:
        # The scanner runs ahead of the nodes, and each open bracket slows it.
        self._check_limits(self.flow_level, 0, self.line)
        super().fetch_flow_collection_start(token_class)

    def _value(self, node: yaml.Node, at: Location, depth: int) -> Any:
        line = node.start_mark.line
        self._values += 1
        self._check_limits(depth, self._values, line)
        if node.tag not in (self.DEFAULT_SCALAR_TAG, self.DEFAULT_SEQUENCE_TAG, self.DEFAULT_MAPPING_TAG):
            raise self._fault("has a YAML tag; put quotes around text that starts with '!'", line)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, at, depth)
        if isinstance(node, yaml.SequenceNode):
            items = list(enumerate(node.value))
            self._document.lines |= {(*at, index): item.start_mark.line + 1 for index, item in items}
            return [self._value(item, (*at, index), depth + 1) for index, item in items]
        assert isinstance(node, yaml.ScalarNode)
        return self._text(node) if node.style else _plain_value(self._text(node))

    def _mapping(self, node: yaml.MappingNode, at: Location, depth: int) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            line = key.start_mark.line
            if not isinstance(key, yaml.ScalarNode):
                raise self._fault('is not valid YAML; put quotes around a "{{placeholder}}"', line)
            name = self._text(key)
            if name in own:
                first = self._document.lines[(*at, name)]
                raise self._fault(f"{name!r} is given twice; the first is on line {first}", line)
            if not key.style and not value.value and re.search("[:：]", name):
                raise self._fault("has a key with no value; write an ASCII colon and a space after it", line)
            self._document.lines[(*at, name)] = line + 1
            built = self._value(value, (*at, name), depth + 1)
            if name != "<<":
                own[name] = built
                continue
            for merged in built if isinstance(built, list) else [built]:
                if not isinstance(merged, dict):
                    raise self._fault("'<<' must name a mapping", line)
                inherited = merged | inherited
        return inherited | own

    def _text(self, node: yaml.ScalarNode) -> str:
        text, line = node.value, node.start_mark.line
        self._chars += len(text)
        if self._chars > MAX_CHARS:
            raise self._fault(f"has aliases that expand beyond the limit of {MAX_CHARS:,} characters", line)
        if node.style != '"':
            return str(text)
        if _ACCIDENTAL_ESCAPE.search(text):
            raise self._fault(f"holds a control character: {_BACKSLASH_ADVICE}", line)
        # JSON writes an emoji as two escapes.
        return encodable(text, "\ufffd")

    def _check_limits(self, depth: int, values: int, line: int) -> None:
        if depth > MAX_NESTING:
            raise self._fault(f"is nested more than {MAX_NESTING} levels deep", line)
        if values > MAX_VALUES:
            raise self._fault(f"holds more than the limit of {MAX_VALUES:,} values", line)

    def _fault(self, cause: str, line_index: int) -> InputError:
        return InputError(cause, self._path, line_index + 1)


def _plain_value(text: str) -> Any:
    """Converts a number only if it prints back as typed, so that `1.10` or `007` stays whole as text."""
    if text.lower() in _CONSTANTS:
        return _CONSTANTS[text.lower()]
    if quoted := _IN_CURLY_QUOTES.fullmatch(text):
        return quoted[1] or quoted[2] or ""
    if re.fullmatch(r"-?[0-9]{1,30}(\.[0-9]{1,30})?", text):
        number = float(text) if "." in text else int(text)
        if str(number) == text:
            return number
    return Unquoted(text)
