"""The one reader and writer of JSON Lines."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from typing import Any

from problems.errors import InputError
from problems.text import MAX_DOCUMENT_CHARS, open_text

MAX_NESTING = 100
MAX_INTEGER_DIGITS = 100_000

_BLANK = " \t\r\n\ufeff\u3000\xa0\x1a"
_CONTAINERS = frozenset({dict, list})
_LONG_DIGITS = 600
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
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
        return next((name for name in names if self.get(name) is not None), None)

    def embedded(self, name: str) -> Any:
        """A field that data sets store either as JSON or as text that holds JSON."""
        value = self.require(name)
        return self.parse(value, repr(name)) if isinstance(value, str) else value

    def parse(self, text: str, what: str) -> Any:
        try:
            value = _decoder_for(text).decode(text)
        except (ValueError, RecursionError) as error:
            raise self.error(f"{what} is not valid JSON: {error}") from None
        if _is_too_deep([value], text, 0, len(text)):
            raise self.error(f"{what} is nested more than {MAX_NESTING} levels deep")
        return value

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
        return str(value) if type(value) is int and abs(value) < 2**64 else self.text(name)


def read_records(path: str | os.PathLike[str], *, lists_as: str | None = None) -> Iterator[Record]:
    """Stream the objects of a JSON Lines file. One JSON array, or pretty-printed objects, is read whole.

    With `lists_as`, a list in place of an object is read as an object with that one field.
    """
    with open_text(path) as stream:
        number, first = 0, True
        while line := stream.readline(MAX_DOCUMENT_CHARS + 1):
            number += 1
            if len(line) > MAX_DOCUMENT_CHARS:
                raise InputError(
                    f"is longer than the limit of {MAX_DOCUMENT_CHARS:,} characters", path, number
                )
            text = line.strip(_BLANK)
            if not text:
                continue
            if first and (text[0] == "[" or text == "{"):
                yield from _Text(
                    f"{text}\n{stream.read(MAX_DOCUMENT_CHARS)}", path, number, lists_as
                ).document()
                return
            first = False
            record, end = _Text(text, path, number, None).record(0, number)
            if end < len(text):
                raise record.error(f"has more text after its JSON object, at column {end + 1}")
            yield record


def to_line(fields: dict[str, Any]) -> bytes:
    """One line of JSON Lines, in UTF-8, with non-ASCII text left readable."""
    try:
        text = _ENCODER.encode(fields)
    except ValueError:
        text = _dump_long_integers(fields)
    # A lone surrogate has no UTF-8 form; this writes its JSON escape.
    return text.encode("utf-8", "backslashreplace") + b"\n"


def from_line(line: bytes) -> dict[str, Any]:
    """Read back what `to_line` wrote. Raises ValueError for anything else."""
    try:
        fields = _decoder_for(text := line.decode()).decode(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if not isinstance(fields, dict):
        raise ValueError("not a JSON object")
    return fields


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
        self._decoder = _decoder_for(text)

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
        too_deep = f"is nested more than {MAX_NESTING} levels deep"
        try:
            fields, end = self._decoder.raw_decode(self._text, start)
        except json.JSONDecodeError as error:
            cause = f"is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
            raise InputError(cause, self._path, self._first_line + error.lineno - 1) from None
        except RecursionError:
            raise InputError(too_deep, self._path, line) from None
        except ValueError as error:
            raise InputError(str(error), self._path, line) from None
        if isinstance(fields, list) and self._lists_as is not None:
            fields = {self._lists_as: fields}
        if not isinstance(fields, dict):
            raise InputError(f"must be a JSON object, not {_kind(fields)}", self._path, line)
        if _is_too_deep(fields, self._text, start, end):
            raise InputError(too_deep, self._path, line)
        return Record(self._path, line, fields), end

    def _skip_space(self, position: int) -> int:
        space = _SPACE.match(self._text, position)
        return space.end() if space else position


def _is_too_deep(value: Any, text: str, start: int, end: int) -> bool:
    if text.count("[", start, end) + text.count("{", start, end) <= MAX_NESTING:
        return False
    level = [value]
    for _ in range(MAX_NESTING):
        items = chain.from_iterable(each.values() if type(each) is dict else each for each in level)
        level = [item for item in items if type(item) in _CONTAINERS]
    return bool(level)


def _kind(value: object) -> str:
    return _JSON_KINDS.get(type(value), "a number")


def _decoder_for(text: str) -> json.JSONDecoder:
    """The one that reads long integers is several times slower on all the others."""
    digits = text.encode("utf-8", "surrogatepass").translate(_DIGITS_AS_ZERO)
    return _LONG_INTEGER_DECODER if b"0" * _LONG_DIGITS in digits else _DECODER


def _parse_integer(digits: str) -> int:
    if len(digits) < _LONG_DIGITS:
        return int(digits)
    if len(digits) > MAX_INTEGER_DIGITS:
        raise ValueError(f"has an integer of more than {MAX_INTEGER_DIGITS:,} digits")
    # Decimal is exempt from Python's cap on digits, which is the caller's to set and not ours.
    return int(Decimal(digits))


def _dump_long_integers(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (
            f"{_dump_long_integers(str(key))}: {_dump_long_integers(item)}" for key, item in value.items()
        )
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(_dump_long_integers, value)) + "]"
    return str(Decimal(value)) if type(value) is int else _ENCODER.encode(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False)
_DECODER = json.JSONDecoder()
_LONG_INTEGER_DECODER = json.JSONDecoder(parse_int=_parse_integer)
