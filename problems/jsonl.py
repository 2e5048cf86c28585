"""The one reader and writer of JSON Lines."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TextIO

from problems.errors import InputError
from problems.text import MAX_DOCUMENT_CHARS, open_text

MAX_NESTING = 100
MAX_INTEGER_DIGITS = 100_000

_BLANK = " \t\r\n\ufeff\u3000\xa0\x1a"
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
        key = self.key(name)
        return None if key is None or self.fields[key] is None else self.text(name)

    def identifier(self, name: str) -> str:
        value = self.require(name)
        return str(value) if type(value) is int and abs(value) < 2**64 else self.text(name)


def read_records(path: str | os.PathLike[str]) -> Iterator[Record]:
    """Stream the objects of a JSON Lines file. One JSON array, or pretty-printed objects, is read whole."""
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
                yield from _read_document(text + "\n", stream, path, number)
                return
            first = False
            record, end = _parse(text, 0, path, number, number)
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
    fields = _DECODER.decode(line.decode())
    if not isinstance(fields, dict):
        raise ValueError("not a JSON object")
    return fields


def _read_document(head: str, rest: TextIO, path: str | os.PathLike[str], line: int) -> Iterator[Record]:
    text = head + rest.read(MAX_DOCUMENT_CHARS + 1)
    if len(text) > MAX_DOCUMENT_CHARS:
        raise InputError(f"a JSON document may hold {MAX_DOCUMENT_CHARS:,} characters; use JSON Lines", path)
    text = text.rstrip(_BLANK)
    first_line, counted = line, 0
    position, stop = 0, len(text)
    if text[0] == "[":
        if text[-1] != "]":
            raise InputError("the JSON array is not closed", path, line + text.count("\n"))
        position, stop = 1, stop - 1
    while (position := _skip_space(text, position)) < stop:
        line += text.count("\n", counted, position)
        counted = position
        record, position = _parse(text, position, path, line, first_line)
        yield record
        position = _skip_space(text, position)
        position += text.startswith(",", position)


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _parse(
    text: str, start: int, path: str | os.PathLike[str], line: int, first_line: int
) -> tuple[Record, int]:
    too_deep = f"is nested more than {MAX_NESTING} levels deep"
    try:
        fields, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        cause = f"is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        raise InputError(cause, path, first_line + error.lineno - 1) from None
    except RecursionError:
        raise InputError(too_deep, path, line) from None
    except ValueError as error:
        raise InputError(str(error), path, line) from None
    if not isinstance(fields, dict):
        raise InputError(f"must be a JSON object, not {_kind(fields)}", path, line)
    if text.count("[", start, end) + text.count("{", start, end) > MAX_NESTING and _is_too_deep(fields):
        raise InputError(too_deep, path, line)
    return Record(path, line, fields), end


def _is_too_deep(fields: dict[str, Any]) -> bool:
    level: list[Any] = [fields]
    for _ in range(MAX_NESTING):
        level = [
            item
            for container in level
            for item in (container.values() if isinstance(container, dict) else container)
            if isinstance(item, (dict, list))
        ]
    return bool(level)


def _kind(value: object) -> str:
    return _JSON_KINDS.get(type(value), "a number")


def _parse_integer(digits: str) -> int:
    if len(digits) < 600:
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
_DECODER = json.JSONDecoder(parse_int=_parse_integer)
