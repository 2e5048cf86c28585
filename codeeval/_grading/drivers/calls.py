"""Calls a function with given arguments and compares what it returns with given results."""

from __future__ import annotations

import binascii
import json
import marshal
import math
import reprlib
from typing import Any


def judge(batch: Any, data: dict[str, Any], results: list[Any]) -> None:
    """Reports how many calls were right, and the last that was made."""
    wanted = marshal.loads(binascii.a2b_base64(data["expected"]))
    right, first_error = 0, None
    try:
        for reply in batch:
            try:
                _compare(batch.value(reply), wanted[batch.index], data)
            except Exception as error:
                if not data["goes_on"]:
                    raise
                first_error = first_error or error
            else:
                right += 1
                batch.accept()
    finally:
        results += [right, batch.index]
    if first_error is not None:
        raise first_error


def _compare(actual: Any, expected: Any, data: dict[str, Any]) -> None:
    readings = [expected]
    if data["may_be_wrapped"] and isinstance(expected, list) and len(expected) == 1:
        readings.append(expected[0])
    if isinstance(expected, tuple):
        # The result was given as printed text, and these are the values that print so.
        readings, actual = list(expected), _as_json(actual)
    # JSON has no tuples. APPS allows for that at two levels, LiveCodeBench at one.
    actual = _as_lists(actual, 2 if data["may_be_wrapped"] else 1)
    if not any(_is_close(actual, reading, data["tolerance"]) for reading in readings):
        raise AssertionError(f"expected {reprlib.repr(readings[-1])}")


def _as_json(value: Any) -> Any:
    try:
        return json.loads(json.dumps(value))
    except (TypeError, ValueError):
        return value


def _as_lists(value: Any, levels: int) -> Any:
    return (
        [_as_lists(item, levels - 1) for item in value]
        if levels and isinstance(value, (list, tuple))
        else value
    )


def _is_close(actual: Any, expected: Any, tolerance: float) -> bool:
    if tolerance and isinstance(expected, float) and isinstance(actual, (int, float)):
        return math.isclose(actual, expected, rel_tol=tolerance, abs_tol=tolerance)
    if tolerance and isinstance(expected, list) and isinstance(actual, list):
        return len(actual) == len(expected) and all(
            _is_close(a, b, tolerance) for a, b in zip(actual, expected)
        )
    return bool(actual == expected)
