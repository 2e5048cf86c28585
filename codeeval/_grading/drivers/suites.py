"""Runs one of EvalPlus's suites, comparing as EvalPlus does."""

from __future__ import annotations

import importlib
import math
import reprlib
from typing import Any

_FLOAT_TOLERANCE = 1e-6
_RELATIVE_TOLERANCE = 1e-7


def record(batch: Any, data: dict[str, Any], results: list[Any]) -> None:
    """Keep the reference's replies and the time that each took."""
    replies = []
    for reply in batch:
        if not reply.startswith(('["returned"', '["yielded"', '["digest"')):
            batch.value(reply)
        replies.append(reply)
    results += [replies, batch.seconds]


def judge(batch: Any, data: dict[str, Any], results: list[Any]) -> None:
    """Reports the inputs that failed, the one it stopped at if any, and whether that one must be seen in full."""
    failed: list[int] = []
    first_error = None
    needs_full_value = is_finished = False
    try:
        for reply in batch:
            expected = data["expected"][batch.index]
            if reply == expected and not data["oracle"] and "NaN" not in reply and '["foreign"' not in reply:
                continue
            try:
                actual = None if batch.is_digest(reply) else batch.value(reply)
                needs_full_value = batch.is_digest(reply) or batch.is_digest(expected)
                if needs_full_value:
                    break
                wanted = batch.expected(expected)
                if not _is_right(actual, wanted, batch, data):
                    raise AssertionError(f"expected {_shown(wanted)}")
                batch.accept()
            except MemoryError:
                raise
            except Exception as error:
                failed.append(batch.index)
                first_error = first_error or error
                if not data["all_failures"]:
                    break
        else:
            is_finished = True
    finally:
        results += [failed, None if is_finished else batch.index, needs_full_value]
    if first_error is not None:
        raise first_error


def _is_right(actual: Any, expected: Any, batch: Any, data: dict[str, Any]) -> bool:
    oracle, tolerance = data["oracle"], data["tolerance"]
    if oracle == "root_of_polynomial":
        terms = (factor * math.pow(actual, power) for power, factor in enumerate(batch.arguments[0]))
        return bool(abs(sum(terms)) <= tolerance)
    if oracle == "same_set":
        is_equal = set(actual) == set(expected)
    elif oracle == "found_or_not":
        expected = expected is not None
        is_equal = (actual if isinstance(actual, bool) else actual is not None) == expected
    else:
        is_equal = actual == expected or _is_also_right(oracle, actual, batch, tolerance)
    if is_equal:
        return True
    if not tolerance and _has_met_floats(batch, data):
        tolerance = _FLOAT_TOLERANCE
    if not tolerance or type(actual) is not type(expected):
        return False
    if isinstance(expected, (list, tuple)) and len(actual) != len(expected):
        return False
    # An import statement would be seen in this text, and numpy then loaded ahead for every problem.
    numpy = importlib.import_module("numpy")
    return bool(numpy.allclose(actual, expected, rtol=_RELATIVE_TOLERANCE, atol=tolerance))


def _is_also_right(oracle: str | None, actual: Any, batch: Any, tolerance: float) -> bool:
    """Second readings of statements that can be read two ways."""
    if oracle == "or_zero":
        return bool(actual == 0)
    if oracle == "or_padded_digit_distance":
        width = max(len(str(number)) for number in batch.arguments)
        first, second = (str(number).zfill(width) for number in batch.arguments)
        return bool(actual == sum(abs(int(a) - int(b)) for a, b in zip(first, second)))
    if oracle == "or_pyramid_by_height":
        base, height = batch.arguments
        return bool(
            abs(actual - round(base**2 + 2 * base * math.sqrt((base / 2) ** 2 + height**2))) <= tolerance
        )
    return oracle == "anything"


def _has_met_floats(batch: Any, data: dict[str, Any]) -> bool:
    """EvalPlus turns its tolerance on at the first expected value made of floats, and leaves it on."""
    replies = (reply for reply in reversed(data["expected"][: batch.index + 1]) if not batch.is_digest(reply))
    return any(_is_floats(batch.expected(reply)) for reply in replies)


def _is_floats(value: Any) -> bool:
    if isinstance(value, (list, tuple)):
        return bool(value) and all(isinstance(item, float) for item in value)
    return isinstance(value, float) or str(getattr(value, "dtype", "")) in ("float32", "float64")


def _shown(value: Any) -> str:
    return (
        "a very long integer"
        if isinstance(value, int) and value.bit_length() > 10_000
        else reprlib.repr(value)
    )
