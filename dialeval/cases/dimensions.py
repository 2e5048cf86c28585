"""The five dimensions and the three levels."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BeforeValidator

from dialeval._validation import fold, hint

# Each dimension's name in English and in Chinese.
DIMENSIONS = {
    "ambiguity": ("Ambiguity", "歧义理解"),
    "context": ("Context", "上下文"),
    "knowledge_density": ("Knowledge density", "知识密度"),
    "instruction": ("Instructions", "指令执行"),
    "robustness": ("Robustness", "鲁棒性"),
}
LEVELS = (1, 2, 3)

_SPELLINGS = {name.casefold(): key for key, names in DIMENSIONS.items() for name in (key, *names)}


def parse_dimension(typed: Any) -> str:
    word = fold(str(typed)).replace("-", " ")
    if word not in _SPELLINGS:
        raise ValueError(f"cannot be {typed!r}{hint(word, DIMENSIONS)}")
    return _SPELLINGS[word]


def parse_level(typed: Any) -> int:
    digit = fold(str(typed)).removeprefix("l").removesuffix(".0")
    if not digit.isdecimal() or len(digit) > 1 or int(digit) not in LEVELS:
        raise ValueError(f"must be 1, 2 or 3, not {typed!r}")
    return int(digit)


Dimension = Annotated[str, BeforeValidator(parse_dimension)]
Level = Annotated[int, BeforeValidator(parse_level)]
