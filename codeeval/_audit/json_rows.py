"""Streams the rows of JSON Lines or of a JSON array as text, so that they can be written again unchanged."""

from __future__ import annotations

import gzip
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import compress
from pathlib import Path
from typing import BinaryIO, TextIO

from codeeval._audit.row import Row
from evalbase.errors import InputError
from evalbase.files.text import MAX_DOCUMENT_CHARS, TOO_LONG, open_text

_CHUNK_CHARS = 2**20
_GZIP_LEVEL = 6
_BETWEEN = re.compile(r"[\s,]*")
_INDENTED_OBJECT = re.compile(r"\s*\{[ \t]*\n")
# It only finds where a row ends, so whole numbers of any length may stay text.
_SCANNER = json.JSONDecoder(parse_int=str)


class JsonRows:
    def __init__(self, path: Path) -> None:
        self._path = path
        with open_text(path, by_lines=False) as stream:
            head = stream.read(_CHUNK_CHARS)
        self._is_array = head.lstrip().startswith("[")
        self._spans_lines = self._is_array or bool(_INDENTED_OBJECT.match(head))

    def count(self) -> int:
        return sum(1 for _ in self.rows())

    def rows(self) -> Iterator[Row]:
        with open_text(self._path, by_lines=not self._spans_lines) as stream:
            if self._spans_lines:
                yield from _Document(stream, self._path).rows(self._is_array)
            else:
                # Files that were joined each bring their BOM.
                texts = (text.removeprefix("\ufeff").rstrip("\n") for text in stream)
                yield from (Row(text, line) for line, text in enumerate(texts, 1) if text.strip())

    def copy(self, kept: Sequence[bool], target: BinaryIO, name: str) -> None:
        """An array stays one, unless `name` asks for JSON Lines."""
        as_array = self._is_array and not name.removesuffix(".gz").endswith(".jsonl")
        packed = gzip.GzipFile("", "wb", _GZIP_LEVEL, target, mtime=0) if name.endswith(".gz") else None
        with packed or nullcontext(target) as stream:
            stream.write(b"[" if as_array else b"")
            for place, row in enumerate(compress(self.rows(), kept)):
                text = str(row.content)
                text = f"{',' if place else ''}\n{text}" if as_array else text.replace("\n", " ") + "\n"
                stream.write(text.encode())
            stream.write(b"\n]\n" if as_array else b"")


class _Document:
    """Holds little more than one row of it at a time. After a fault in its JSON no later row can be found."""

    def __init__(self, stream: TextIO, path: Path) -> None:
        self._stream, self._path = stream, path
        self._text, self._position, self._line = "", 0, 1

    def rows(self, is_array: bool) -> Iterator[Row]:
        if is_array and self._next_sign():
            self._pass_to(self._position + 1)
        while (sign := self._next_sign()) not in ("", "]"):
            end = self._end_of_value()
            yield Row(self._text[self._position : end], self._line)
            self._pass_to(end)
        if is_array and not sign:
            raise InputError("the JSON array is not closed", self._path, self._line)
        if is_array:
            self._pass_to(self._position + 1)
        if self._next_sign():
            raise InputError("has more text after its last row", self._path, self._line)

    def _next_sign(self) -> str:
        while True:
            between = _BETWEEN.match(self._text, self._position)
            self._pass_to(between.end() if between else self._position)
            if self._position < len(self._text) or not self._read_more():
                return self._text[self._position : self._position + 1]

    def _end_of_value(self) -> int:
        while True:
            try:
                end = _SCANNER.raw_decode(self._text, self._position)[1]
            except RecursionError:
                raise InputError("is nested too deeply to be read", self._path, self._line) from None
            except json.JSONDecodeError as error:
                line = self._line + self._text.count("\n", self._position, error.pos)
                is_too_long = len(self._text) - self._position > MAX_DOCUMENT_CHARS
                # Only a value that is cut off fails in an open string, or in its last few characters.
                may_go_on = error.msg.startswith("Unterminated") or len(self._text) - error.pos < 16
                if may_go_on and is_too_long:
                    raise InputError(TOO_LONG, self._path, self._line) from None
                if not (may_go_on and self._read_more()):
                    cause = f"is not valid JSON: {error.msg.removesuffix(' at')}"
                    raise InputError(cause, self._path, line) from None
            else:
                if end < len(self._text) or not self._read_more():
                    return end

    def _read_more(self) -> bool:
        more = self._stream.read(max(_CHUNK_CHARS, len(self._text) - self._position))
        if more:
            self._text, self._position = self._text[self._position :] + more, 0
        return bool(more)

    def _pass_to(self, position: int) -> None:
        self._line += self._text.count("\n", self._position, position)
        self._position = position
