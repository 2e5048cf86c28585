"""JSON text to values and back, within limits, and with integers of any ordinary length."""

from __future__ import annotations

import gc
import json
from decimal import Decimal
from typing import Any

MAX_NESTING = 100
MAX_VALUES = 10_000_000
MAX_INTEGER_DIGITS = 100_000

_TOO_DEEP = f"is nested more than {MAX_NESTING} levels deep"
# `int` always takes this many digits: sys.set_int_max_str_digits allows no cap below 640.
_LONG_DIGITS = 600
_CHUNK = 2**20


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
            value, end = _DECODER.raw_decode(text, start)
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
_DECODER = json.JSONDecoder(parse_int=_parse_integer)
