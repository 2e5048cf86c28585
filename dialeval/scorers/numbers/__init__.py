"""The numeric rule: find a reply's final answer and compare it with a reference number."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

__all__ = ["NumberCheck", "Quantity", "check_number", "parse_reference"]

_NUMBER = re.compile(r"(-?\d{1,30}(?:,\d{3}){0,9}(?:\.\d{1,30})?)\s?([万亿%]?)")
_SCALES = {"": 1, "万": 10**4, "亿": 10**8, "%": Fraction(1, 100)}


@dataclass(frozen=True)
class Quantity:
    value: Fraction
    text: str


@dataclass(frozen=True)
class NumberCheck:
    correct: bool | None
    found: str | None
    reason: Literal["match", "wrong_value", "no_number"]


def _quantity(match: re.Match[str]) -> Quantity:
    return Quantity(Fraction(match[1].replace(",", "")) * _SCALES[match[2]], match[0])


def parse_reference(text: str) -> Quantity | None:
    text = unicodedata.normalize("NFKC", text).strip().lstrip("约$¥").removesuffix("元")
    match = _NUMBER.fullmatch(text)
    return _quantity(match) if match else None


def check_number(
    reply: str, reference: Quantity, *, question: str = "", tolerance: float | None = None
) -> NumberCheck:
    matches = list(_NUMBER.finditer(unicodedata.normalize("NFKC", reply)))
    if not matches:
        return NumberCheck(None, None, "no_number")
    found = _quantity(matches[-1])
    correct = abs(found.value - reference.value) <= (tolerance or 0)
    return NumberCheck(correct, found.text, "match" if correct else "wrong_value")
