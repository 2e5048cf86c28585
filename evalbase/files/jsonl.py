"""The one reader and writer of JSON Lines."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TextIO

from evalbase.errors import InputError
from evalbase.files.json_values import JsonText, LimitError, dumps, loads, loads_own
from evalbase.files.text import MAX_DOCUMENT_CHARS, TOO_LONG, open_text

MAX_BLANK_LINES = 1_000_000

_BLANK = " \t\r\n\ufeff\u3000\xa0\x1a"
_PYTHON_LITERAL = re.compile("'|True|False|None")
_SPACE = re.compile(r"\s*")
_JSON_KINDS = {dict: "an object", list: "a list", str: "text", bool: "true or false", type(None): "null"}


@dataclass(frozen=True, slots=True)
class Record:
    """One JSON object, and where it stands in its file."""

    path: str | os.PathLike[str]
    line: int
    fields: dict[str, Any]

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.path, self.line)

    def key(self, name: str) -> str | None:
        """How this record spells the field `name`, whatever its letter case."""
        if name in self.fields:
            return name
        return next((key for key in self.fields if str(key).strip().casefold() == name), None)

    def get(self, name: str) -> Any:
        key = self.key(name)
        return None if key is None else self.fields[key]

    def first_of(self, *names: str) -> str | None:
        """The first of `names` that this record has a value for."""
        fields, folded = self.fields, None
        for name in names:
            if name not in fields and folded is None:
                folded = {str(key).strip().casefold(): value for key, value in reversed(fields.items())}
            if (fields if name in fields else folded or {}).get(name) is not None:
                return name
        return None

    def embedded(self, name: str) -> Any:
        """A field that data sets store either as JSON or as text that holds JSON."""
        value = self.require(name)
        return self.parse(value, repr(name)) if isinstance(value, str) else value

    def parse(self, text: str, what: str) -> Any:
        try:
            return loads(text)
        except LimitError as error:
            raise self.error(f"{what} {error}") from None
        except ValueError as error:
            raise self.error(f"{what} is not valid JSON: {error}") from None

    def require(self, name: str) -> Any:
        key = self.key(name)
        if key is None:
            present = [str(key) for key in self.fields]
            raise self.error(f"has no {name!r} field; it has: {', '.join(present[:12]) or 'none'}")
        return self.fields[key]

    def text(self, name: str) -> str:
        value = self.require(name)
        if not isinstance(value, str):
            raise self.error(f"{name!r} must be text, not {_kind(value)}")
        return value

    def optional_text(self, name: str) -> str | None:
        return None if self.get(name) is None else self.text(name)

    def identifier(self, name: str) -> str:
        value = self.require(name)
        # pandas turns a column of whole numbers into floats.
        if type(value) is float and value.is_integer() and abs(value) < 2**53:
            value = int(value)
        if type(value) is int and abs(value) < 2**64:
            return str(value)
        if not isinstance(value, str):
            raise self.error(f"{name!r} must be text or a whole number, not {_kind(value)}")
        return value


def read_records(path: str | os.PathLike[str], *, lists_as: str | None = None) -> Iterator[Record]:
    """Stream the objects of a JSON Lines file. One JSON array, or pretty-printed objects, is read whole.

    With `lists_as`, a list in place of an object is read as an object with that one field.
    """
    with open_text(path) as stream:
        lines = _filled_lines(stream, path)
        number, text = next(lines, (0, ""))
        if not text:
            return
        head = [(number, text)]
        if text[0] == "[" and text[-1] == "]":
            head += islice(lines, 1)
        is_list_per_line = len(head) == 2 and head[1][1][0] == "["
        if not is_list_per_line and (text[0] == "[" or (text[0] == "{" and text[-1] in "{[,:")):
            more = "".join("\n" * (later - number) + line for later, line in head[1:])
            if text[0] == "[" or not _is_whole(text.removesuffix(",")):
                whole = f"{text}{more}\n{stream.read(MAX_DOCUMENT_CHARS)}"
                yield from _Text(whole, path, number, lists_as).document()
                return
        lines = chain(iter(head), lines)
        del head  # a line may be large
        for number, text in lines:
            record, end = _Text(text, path, number, lists_as if is_list_per_line else None).record(0, number)
            if end < len(text) and text[end:] != ",":
                raise record.error(f"has more text after its JSON object, at column {end + 1}")
            yield record


def to_line(fields: dict[str, Any]) -> bytes:
    """One line of JSON Lines, in UTF-8, with non-ASCII text left readable."""
    # A lone surrogate has no UTF-8 form; this writes its JSON escape.
    return dumps(fields).encode("utf-8", "backslashreplace") + b"\n"


def from_line(line: bytes) -> dict[str, Any]:
    """Read back what `to_line` wrote. Raises ValueError for anything else."""
    fields = loads_own(line.decode())
    if not isinstance(fields, dict):
        raise ValueError("not a JSON object")
    return fields


def _filled_lines(stream: TextIO, path: str | os.PathLike[str]) -> Iterator[tuple[int, str]]:
    number = last_filled = 0
    while line := stream.readline(MAX_DOCUMENT_CHARS + 1):
        number += 1
        if len(line) > MAX_DOCUMENT_CHARS:
            raise InputError(TOO_LONG, path, number)
        if line := line.strip(_BLANK):
            last_filled = number
            yield number, line
        elif number - last_filled > MAX_BLANK_LINES:
            raise InputError(
                f"has more than the limit of {MAX_BLANK_LINES:,} blank lines in a row", path, number
            )


def _is_whole(text: str) -> bool:
    try:
        loads(text)
    except ValueError:
        return False
    return True


class _Text:
    """JSON text that starts on a known line of a file."""

    def __init__(
        self, text: str, path: str | os.PathLike[str], first_line: int, lists_as: str | None
    ) -> None:
        if len(text) > MAX_DOCUMENT_CHARS:
            raise InputError(
                f"a JSON document may hold {MAX_DOCUMENT_CHARS:,} characters; use JSON Lines", path
            )
        self._text = text.rstrip(_BLANK)
        self._path = path
        self._first_line = first_line
        self._lists_as = lists_as
        try:
            self._json = JsonText(self._text)
        except LimitError as error:
            raise InputError(str(error), path, first_line) from None

    def document(self) -> Iterator[Record]:
        text, line, counted = self._text, self._first_line, 0
        position, stop = 0, len(text)
        if text[0] == "[":
            if text[-1] != "]":
                raise InputError("the JSON array is not closed", self._path, line + text.count("\n"))
            position, stop = 1, stop - 1
        while (position := self._skip_space(position)) < stop:
            line += text.count("\n", counted, position)
            counted = position
            record, position = self.record(position, line)
            yield record
            position = self._skip_space(position)
            position += text.startswith(",", position)

    def record(self, start: int, line: int) -> tuple[Record, int]:
        try:
            fields, end = self._json.value_at(start)
        except json.JSONDecodeError as error:
            cause = f"is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
            if _PYTHON_LITERAL.match(self._text, error.pos):
                cause += "; it looks like printed Python, so write it with json.dumps"
            elif self._text.startswith(("#", "//", "```"), error.pos):
                cause += "; remove the comment or the Markdown fence"
            raise InputError(cause, self._path, self._first_line + error.lineno - 1) from None
        except LimitError as error:
            raise InputError(str(error), self._path, line) from None
        if isinstance(fields, list) and self._lists_as is not None:
            fields = {self._lists_as: fields}
        if not isinstance(fields, dict):
            raise InputError(f"must be a JSON object, not {_kind(fields)}", self._path, line)
        return Record(self._path, line, fields), end

    def _skip_space(self, position: int) -> int:
        space = _SPACE.match(self._text, position)
        return space.end() if space else position


def _kind(value: object) -> str:
    return _JSON_KINDS.get(type(value), "a number")
