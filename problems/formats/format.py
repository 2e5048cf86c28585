"""What a format tells the loader, and the fields that several formats share."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from problems.jsonl import Record
from problems.problem import Problem


@dataclass(frozen=True, slots=True, kw_only=True)
class Format:
    name: str
    marks: tuple[str, ...]
    """The fields by which its records are recognised."""
    parse: Callable[[Record], Problem]
    cpu_seconds: float
    memory_bytes: int | None = None
    caveat: Callable[[list[Problem]], str | None] = lambda problems: None


def declared_tolerance(record: Record, name: str = "tolerance", default: float = 0.0) -> float:
    value = record.get(name)
    if value is None:
        return default
    if type(value) not in (int, float) or not 0 <= value < math.inf:
        raise record.error(f"{name!r} must be a number from 0 up")
    return float(value)


def require_python(record: Record, language: str) -> None:
    if language.lower() not in ("py", "python", "python3"):
        raise record.error(f"is a problem in {language}; only Python can be scored")


def method_or_function(record: Record, name: object) -> str:
    """The entry point of a call-based problem, which a sample may put in a class as LeetCode does."""
    if not isinstance(name, str) or not name.isidentifier():
        raise record.error(f"the function's name must be an identifier, not {name!r}")
    return f"(Solution().{name} if 'Solution' in globals() else {name})"


def texts(record: Record, what: str, values: Any) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise record.error(f"{what} must be a list of texts")
    return values


def require_pairs(record: Record, inputs: Any, outputs: Any) -> None:
    """With no tests every sample would pass."""
    if (
        not isinstance(inputs, list)
        or not isinstance(outputs, list)
        or not inputs
        or len(inputs) != len(outputs)
    ):
        raise record.error("needs at least one input, and one output for each")
