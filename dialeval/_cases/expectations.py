"""What a team can expect of a reply in one cell of a spreadsheet: phrases, patterns and tool calls."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from typing import Annotated, Any

import regex
from pydantic import AfterValidator, BeforeValidator, Field, JsonValue

from evalbase.config.validation import Text, UserModel, fold
from evalbase.files.json_values import loads

MAX_CHARS = 1000  # Of a phrase or a pattern.
MAX_REPEATS = 10_000
NO_CALL = "no_call"

_NO_CALL_NAMES = (NO_CALL, "no call", "不调用", "不调用工具", "无需调用", "不需要调用", "否")
# A value may hold brackets, but none that closes the call.
_CALL = re.compile(r"([^\s(（]+)\s*[(（]((?:[^()（）]|[(（][^()（）]*[)）])*)[)）]")
_NEXT_ARGUMENT = re.compile(r"[,，、]\s*(?=(?!\d)[\w.]+\s*[=＝:：])|\s(?=(?!\d)[\w.]+[=＝])")
_ARGUMENT = re.compile(r"\s*([\w.]+)\s*[=＝:：](.*)", re.DOTALL)
# What people also put between phrases. Commas between digits are a number's.
_MAY_SEPARATE = re.compile(r"[、，]|[”」][“「]|(?<!\d),|,(?!\d)|(?<=[一-鿿])(?:\s?[/／]\s?|\s+)(?=[一-鿿])")
_NUMBERED = re.compile(r"\s*[(（]?1[.、)）][^;；\n]*[;；\n]+ *[(（]?2[.、)）](?!\d)")
_WIDE = re.compile("[\uff01-\uff5e]")
_YES = ("true", "yes", "y", "1", "x", "是", "必须", "必须通过", "√", "✓", "✔", "✅")
_NO = ("false", "no", "n", "0", "否", "不", "不是", "×", "✗", "❌", "-", "/", "无", "")


def alternatives(phrase: str) -> list[str]:
    return [part.strip() for part in re.split("[|｜]", phrase) if part.strip()]


def compiled(pattern: str) -> regex.Pattern[str]:
    """For text whose width is folded, so a full-width character stands for its narrow form, literally."""
    narrow = _WIDE.sub(lambda wide: regex.escape(chr(ord(wide[0]) - 0xFEE0)), pattern)
    return regex.compile(narrow, regex.IGNORECASE)


def _split_at(separators: str) -> BeforeValidator:
    def split(typed: Any) -> Any:
        if isinstance(typed, str):
            return [part.strip() for part in re.split(separators, typed) if part.strip()]
        return typed if isinstance(typed, (list, tuple)) else [typed]

    return BeforeValidator(split)


def _plainly_separated(typed: Any) -> Any:
    """Read as one phrase, a list such as 保证、一定 would never be found, and so forbid nothing."""
    if not isinstance(typed, str):
        return typed
    if _NUMBERED.match(typed):
        raise ValueError("is a numbered list, and the numbers would be looked for too; remove them")
    if not re.search("[;；\n|｜]", typed) and (mark := _MAY_SEPARATE.search(typed)):
        raise ValueError(
            f"has {mark[0][:3]!r}, which may stand between phrases or within one; "
            "put ; between phrases, or after the only one"
        )
    return typed


def _argument(typed: str) -> Any:
    text = typed.strip()
    if text.startswith(("[", "{")):
        with suppress(ValueError):
            return loads(text)
    return text.strip("\"'“”‘’")


def _short(text: str) -> str:
    if len(text) > MAX_CHARS:
        raise ValueError(f"is longer than the limit of {MAX_CHARS:,} characters")
    return text


def _phrase(phrase: str) -> str:
    parts = alternatives(phrase)
    if not parts or not all(re.search(r"[^\s*_`\"'“”「」『』《》【】\[\]]", part) for part in parts):
        raise ValueError("has only spaces, quotes or Markdown, which are ignored; use must_match for those")
    return phrase


def _pattern(pattern: str) -> str:
    # Compiling unrolls counted repeats, and has no time limit.
    of_groups = math.prod(map(int, re.findall(r"\)\{0*([1-9]\d*)", pattern)))
    if of_groups * max(map(int, re.findall(r"(?<!\))\{(\d+)", pattern)), default=1) > MAX_REPEATS:
        raise ValueError(f"repeats something more than the limit of {MAX_REPEATS:,} times")
    try:
        compiled(pattern)
    except (regex.error, RecursionError, ValueError) as error:
        raise ValueError(f"is not a regular expression: {error}") from None
    return pattern


def _yes_or_no(typed: Any) -> Any:
    word = fold(str(typed)).removesuffix("\ufe0f")
    if word not in _YES + _NO:
        raise ValueError(f"must be yes (是) or no (否), not {typed!r}")
    return word in _YES


class ExpectedCall(UserModel):
    """Typed as `name`, or as `name(order_id=A1001, city=上海)`. The call may have further arguments."""

    name: Annotated[Text, Field(min_length=1)]
    arguments: dict[str, JsonValue] = Field(default_factory=dict)

    @classmethod
    def from_shorthand(cls, typed: Any) -> Any:
        if not isinstance(typed, str):
            return typed
        if fold(typed) in _NO_CALL_NAMES:
            return {"name": NO_CALL}
        call = _CALL.fullmatch(typed.strip())
        if call is None:
            if re.search(r"[(（,，、=]", typed):
                raise ValueError("must be a name or name(argument=value), with ; between several calls")
            return {"name": typed.strip()}
        arguments = {}
        for part in _NEXT_ARGUMENT.split(call[2].strip()) if call[2].strip() else ():
            if not (argument := _ARGUMENT.fullmatch(part)):
                raise ValueError(f"must name each argument, as in {call[1]}(order_id={part.strip()[:40]})")
            arguments[argument[1]] = _argument(argument[2])
        return {"name": call[1], "arguments": arguments}


_ITEMS = _split_at("[;；\n]")
Phrases = Annotated[
    tuple[Annotated[Text, AfterValidator(_short), AfterValidator(_phrase)], ...],
    _ITEMS,
    BeforeValidator(_plainly_separated),
    Field(max_length=200),
]
Patterns = Annotated[
    tuple[Annotated[Text, Field(min_length=1), AfterValidator(_short), AfterValidator(_pattern)], ...],
    _split_at("\n"),
    Field(max_length=20),
]
ExpectedCalls = Annotated[tuple[ExpectedCall, ...], _ITEMS, Field(max_length=50)]
YesOrNo = Annotated[bool, BeforeValidator(_yes_or_no)]
