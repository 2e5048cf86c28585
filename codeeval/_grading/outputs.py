"""Whether what a script printed counts as what was expected. Linear in the text."""

from __future__ import annotations

import math
import re
import string
from decimal import MAX_EMAX, Context, Decimal

from problems.problem import StdioExamples

_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,4})?", re.ASCII)
_WHOLE = re.compile(r"[+-]?\d+", re.ASCII)
_PADDED = re.compile(r"[+-]?0\d+", re.ASCII)
_YES, _NO = (re.compile(rf"\b{word}\b", re.ASCII | re.IGNORECASE) for word in ("yes", "no"))
_ANY_SIZE = Context(Emax=MAX_EMAX)
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def outputs_match(actual: str, expected: str, rules: StdioExamples) -> bool:
    if not rules.spelling_counts:
        actual, expected = actual.translate(_ASCII_LOWER), expected.translate(_ASCII_LOWER)
    elif rules.folds_yes_and_no:
        actual, expected = (_NO.sub("NO", _YES.sub("YES", text)) for text in (actual, expected))
    if rules.layout == "words":
        return _words_match(actual.split(), expected.split(), rules)
    actual_lines, expected_lines = actual.strip().split("\n"), expected.strip().split("\n")
    return len(actual_lines) == len(expected_lines) and all(
        _line_matches(ours, theirs, rules) for ours, theirs in zip(actual_lines, expected_lines, strict=True)
    )


def _line_matches(actual: str, expected: str, rules: StdioExamples) -> bool:
    """LiveCodeBench's rule: the same text, or nothing but equal numbers."""
    if actual.strip() == expected.strip():
        return True
    words = actual.split(), expected.split()
    return len(words[0]) == len(words[1]) and all(
        _numbers_match(ours, theirs, rules) for ours, theirs in zip(*words, strict=True)
    )


def _words_match(actual: list[str], expected: list[str], rules: StdioExamples) -> bool:
    return actual == expected or (
        len(actual) == len(expected)
        and all(
            ours == theirs
            or (
                not (rules.spelling_counts and _are_digit_strings(ours, theirs))
                and _numbers_match(ours, theirs, rules)
            )
            for ours, theirs in zip(actual, expected, strict=True)
        )
    )


def _are_digit_strings(actual: str, expected: str) -> bool:
    """Those must be written alike: 0011 and 11 may be strings of bits."""
    return _are_whole(actual, expected) or bool(_PADDED.fullmatch(expected))


def _are_whole(first: str, second: str) -> bool:
    return bool(_WHOLE.fullmatch(first) and _WHOLE.fullmatch(second))


def _numbers_match(actual: str, expected: str, rules: StdioExamples) -> bool:
    if not (_NUMBER.fullmatch(actual) and _NUMBER.fullmatch(expected)):
        return False
    if Decimal(actual) == Decimal(expected):
        return True
    tolerance, margin = rules.tolerance, rules.margin
    if not (tolerance or margin) or _are_whole(actual, expected):
        return False
    if _WHOLE.fullmatch(expected):
        # A relative tolerance would let large whole numbers differ, and so would rounding them to floats.
        gap = _ANY_SIZE.subtract(Decimal(actual), Decimal(expected)).copy_abs()
        return gap <= Decimal(repr(tolerance)) or gap < Decimal(repr(margin))
    given, wanted = float(actual), float(expected)
    return math.isfinite(wanted) and (
        abs(given - wanted) < margin or math.isclose(given, wanted, rel_tol=tolerance, abs_tol=tolerance)
    )
