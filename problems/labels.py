"""The short fields of a problem's row, by which problems are chosen and grouped."""

from __future__ import annotations

import ast
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from problems.problem import Problem

_MAX_CHARS = 1000
_MAX_ITEMS = 100
_HOLDERS = ("metadata", "meta", "labels")


def labels_in(record: Record, skipped: Collection[str]) -> dict[str, Any]:
    """Those of the row's metadata too, unless it has its own of that name."""
    fields: dict[Any, Any] = {}
    for holder in filter(record.get, _HOLDERS):
        with suppress(InputError):
            if isinstance(inner := record.embedded(holder), dict):
                fields |= inner
    named = {str(key).strip().casefold(): value for key, value in (fields | record.fields).items()}
    return {
        name: value
        for name, value in named.items()
        if name not in skipped and name not in _HOLDERS and _is_label(value)
    }


def label_names(problem: Problem) -> list[str]:
    return ["task_id", *problem.labels]


def values_of(problem: Problem, name: str) -> list[str]:
    """A field such as `tags` has several, in a list or as the text of one."""
    value = problem.task_id if name == "task_id" else problem.labels.get(name)
    if isinstance(value, str) and value.startswith("[") and value.endswith("]"):
        with suppress(MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
            value = listed if _is_label(listed := ast.literal_eval(value)) else value
    items = value if isinstance(value, list) else [value]
    return list(dict.fromkeys(filter(None, map(as_text, items))))


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    # pandas turns a column of whole numbers into floats.
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()


def _is_label(value: object) -> bool:
    if isinstance(value, list):
        return len(value) <= _MAX_ITEMS and all(map(_is_short, value))
    return _is_short(value)


def _is_short(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= _MAX_CHARS and "\n" not in value
    return value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**64)
