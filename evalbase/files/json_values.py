"""JSON text to values and back, within limits, and with integers of any ordinary length."""

from __future__ import annotations

import gc
import json
import re
import sys
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

MAX_NESTING = 100
MAX_VALUES = 10_000_000
MAX_INTEGER_DIGITS = 100_000

_TOO_DEEP = f"is nested more than {MAX_NESTING} levels deep"
# `int` always takes this many digits: sys.set_int_max_str_digits allows no cap below 640.
_LONG_DIGITS = 600
_CHUNK = 2**20
_FILLED = re.compile(r"\S")
_MAY_GO_ON = re.compile(r"[.eE+-]{0,2}")


class LimitError(ValueError):
    """Valid JSON, perhaps, but beyond a limit, which the message names."""


class JsonText:
    """Text that holds one value or several. Raises LimitError or json.JSONDecodeError."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_VALUES and _count_values(text) > MAX_VALUES:
            raise LimitError(f"has more than the limit of {MAX_VALUES:,} values in one line or document")
        self._text = text

    def value_at(self, start: int) -> tuple[Any, int]:
        """The value that starts there, and where it ends."""
        text = self._text
        try:
            value, end = _decoded(text, start)
        except RecursionError:
            raise LimitError(_TOO_DEEP) from None
        if is_too_deep(value, text, start, end):
            raise LimitError(_TOO_DEEP)
        return value, end


def loads(text: str) -> Any:
    text = text.strip()
    value, end = JsonText(text).value_at(0)
    if end < len(text):
        raise json.JSONDecodeError("Extra data", text, end)
    return value


def items_of(pieces: Iterable[str]) -> Iterator[Any]:
    """The items of an array whose text comes in pieces. Only about one item is held at a time."""
    window = _Window(pieces)
    window.take("[")
    if window.mark() == "]":
        window.take("]")
    else:
        yield window.value()
        while window.take(",]") == ",":
            yield window.value()
    if window.mark():
        raise json.JSONDecodeError("Extra data", "", 0)


class _Window:
    """The part of a long text that is being parsed."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._pieces = iter(pieces)
        self._text = ""
        self._json = JsonText("")
        self._position = 0

    def mark(self) -> str:
        """The next character that is no white space, or nothing at the end."""
        while not (found := _FILLED.search(self._text, self._position)):
            self._position = len(self._text)
            if not self._extend():
                return ""
        self._position = found.start()
        return found[0]

    def take(self, expected: str) -> str:
        mark = self.mark()
        if not mark or mark not in expected:
            raise json.JSONDecodeError(f"Expecting {' or '.join(map(repr, expected))}", "", 0)
        self._position += 1
        return mark

    def value(self) -> Any:
        self.mark()
        while True:
            try:
                value, end = self._json.value_at(self._position)
            except json.JSONDecodeError:
                if not self._extend():
                    raise
                continue
            # A number may go on in the next piece.
            if not _MAY_GO_ON.fullmatch(self._text, end) or not self._extend():
                self._position = end
                return value

    def _extend(self) -> bool:
        """At least doubles what is unread, so that a long value is tried only a few times."""
        parts, added = [self._text[self._position :]], 0
        while added <= len(parts[0]) and (piece := next(self._pieces, None)) is not None:
            parts.append(piece)
            added += len(piece)
        if added:
            self._text, self._position = "".join(parts), 0
            self._json = JsonText(self._text)
        return added > 0


def loads_own(text: str) -> Any:
    """Read what `dumps` wrote, without the limits on size and depth: a row may wrap input that was at them."""
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise LimitError(_TOO_DEEP) from None


def dumps(value: Any) -> str:
    try:
        return _ENCODER.encode(value)
    except ValueError:  # an integer beyond Python's cap on digits, for which json has no hook
        return _dump_long_integers(value)


def _decoded(text: str, start: int) -> tuple[Any, int]:
    """Several times as fast without a hook for integers, where Python's own cap stops a long one."""
    if 0 < getattr(sys, "get_int_max_str_digits", int)() <= MAX_INTEGER_DIGITS:
        try:
            return _PLAIN_DECODER.raw_decode(text, start)
        except json.JSONDecodeError:
            raise
        except ValueError:
            pass
    return _DECODER.raw_decode(text, start)


def _count_values(text: str) -> int:
    """Keys count too. A few bytes of text can become a hundred of memory, so this comes before parsing."""
    if sum(map(text.count, "[{,:")) <= MAX_VALUES:
        return 0
    text = text.replace("\\\\", "").replace('\\"', "")
    count = in_string = 0
    for start in range(0, len(text), _CHUNK):
        pieces = text[start : start + _CHUNK].split('"')
        count += sum(map("".join(pieces[in_string::2]).count, "[{,:"))
        in_string = (in_string + len(pieces) - 1) % 2
        if count > MAX_VALUES:
            break
    return count


def is_too_deep(value: Any, text: str, start: int, end: int) -> bool:
    """`value` was read from that part of `text`."""
    if text.count("[", start, end) + text.count("{", start, end) <= MAX_NESTING:
        return False
    level = [value]
    for _ in range(MAX_NESTING):
        level = gc.get_referents(*level)  # the items of these lists and dicts, far faster than a loop
    return any(isinstance(item, dict | list) for item in level)


def _parse_integer(digits: str) -> int:
    """A long one is parsed by halves, since `int` caps the digits and takes quadratic time."""
    if len(digits) < _LONG_DIGITS:
        return int(digits)
    if digits[0] == "-":
        return -_parse_integer(digits[1:])
    if len(digits) > MAX_INTEGER_DIGITS:
        raise LimitError(f"has an integer of more than {MAX_INTEGER_DIGITS:,} digits")
    half = len(digits) // 2
    scale: int = 10**half
    return _parse_integer(digits[:-half]) * scale + _parse_integer(digits[-half:])


def _dump_long_integers(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{_ENCODER.encode(str(key))}: {_dump_long_integers(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(_dump_long_integers, value)) + "]"
    return str(Decimal(value)) if type(value) is int else _ENCODER.encode(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False)
_PLAIN_DECODER = json.JSONDecoder()
_DECODER = json.JSONDecoder(parse_int=_parse_integer)
