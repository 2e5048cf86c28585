"""A row of a training set as a trainer hands it over: its columns, its messages and its plain values."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from codeeval._grading.syntax import literal_of
from evalbase.errors import InputError
from evalbase.files.json_values import MAX_NESTING
from evalbase.files.jsonl import Record
from problems.formats.format import Format, is_blank
from problems.problem import Problem

TASK_ID = "row"

# A set of maths keeps its answers in these.
GENERAL_HOLDERS = ("verification_info", "ground_truth", "reward_model")
# Each of these holds tests in one of several shapes. The first that a row has is taken.
HOLDERS = (
    *("input_output", "assert_case", "test", "test_code", "test_list", "tests", "test_cases"),
    *("official_tests", "unit_tests", "functional", "verifier_metadata", *GENERAL_HOLDERS),
)
TEST_COLUMNS = ("base_input", "public_test_cases", "public_tests", "inputs", *HOLDERS)
COLUMNS = frozenset({
    *TEST_COLUMNS, "outputs", "fn_name", "func_name", "task_id", "prompt", "entry_point", "canonical_solution", "code",
    "plus_input", "atol", "test_imports", "test_setup_code", "solutions", "private_test_cases", "metadata",
    "private_tests", "generated_tests", "tolerance", "checker", "language", "solution", "ability", "task_type",
    "extra_info", "generated_checker", "time_limit", "input_mode", "interaction_format",
})  # fmt: skip

_SCALARS = frozenset({str, int, float, bool, type(None)})
_CODE_LABEL = re.compile(r"cod(?:e|ing)$|code.?gen|program|python", re.IGNORECASE)


class NotCode(InputError):
    """The row belongs to another kind of task, such as maths."""


@dataclass(frozen=True, slots=True)
class Found:
    problem: Problem
    layout: Format
    """Whose limits it gets."""


def by_name(columns: Mapping[Any, Any]) -> dict[str, Any]:
    """Those that have a value, named in lower case. A table that joins several sets fills the others with nulls."""
    filled = {str(name): value for name, value in columns.items() if not is_null(value)}
    folded = {name.strip().casefold(): value for name, value in filled.items()}
    return {name: filled.get(name, value) for name, value in folded.items()}


def is_null(value: object) -> bool:
    """pandas writes a null as NaN, or as its own NA."""
    return value is None or (isinstance(value, Real) and value != value) or type(value).__name__ == "NAType"


def fields_of(columns: Mapping[str, Any]) -> dict[str, Any]:
    """What of a row can decide a reward."""
    fields = {name: value for name, value in by_name(columns).items() if name in COLUMNS}
    if "prompt" in fields:
        fields["prompt"] = text_of(fields["prompt"], "user")
    # These two may hold anything besides.
    if function := member(fields.pop("metadata", None), "func_name"):
        fields["metadata"] = {"func_name": function}
    extra = fields.pop("extra_info", None)
    for name in ("entry_point", "language", "fn_name", "func_name"):
        if is_blank(plain(fields.get(name))) and (value := plain(member(extra, name))):
            fields[name] = value
    if function := member(member(extra, "metadata"), "func_name"):
        fields.setdefault("metadata", {"func_name": function})
    return fields


def member(holder: Any, name: str) -> Any:
    """Of a mapping, also one that is stored as text or, as Parquet's maps are, as pairs."""
    if isinstance(holder, str):
        is_stored = holder.lstrip().startswith("{") and (f'"{name}"' in holder or f"'{name}'" in holder)
        holder = stored_in(holder, f"the text that holds {name!r}") if is_stored else None
    try:
        value = dict(holder).get(name)
    except (TypeError, ValueError):
        return None
    return None if is_null(value) else value


def stored_in(text: str, what: str) -> Any:
    """A value may be stored as JSON, or as Python prints it, which is how PrimeIntellect has its tests."""
    try:
        return Record(TASK_ID, 1, {}).parse(text, what)
    except InputError as not_json:
        try:
            return plain(literal_of(text))
        except ValueError:
            raise not_json from None


def has_tests(fields: Mapping[str, Any]) -> bool:
    return any(fields.get(name) is not None for name in TEST_COLUMNS)


def is_labelled_code(fields: Mapping[str, Any]) -> bool | None:
    """By verl's `ability` or PrimeIntellect's `task_type`. None if the row has neither."""
    label = next((fields[name] for name in ("ability", "task_type") if not is_blank(fields.get(name))), None)
    return bool(_CODE_LABEL.search(label)) if isinstance(label, str) else None


def plain(value: Any, depth: int = 0) -> Any:
    """As JSON would have it. Data sets deliver numpy arrays, tuples and mappings of their own."""
    if type(value) in _SCALARS:
        return value
    if depth > MAX_NESTING:
        raise InputError(f"its tests are nested more than {MAX_NESTING} levels deep")
    if isinstance(value, Mapping):
        return {plain(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        is_flat = _SCALARS.issuperset(map(type, value))
        return list(value) if is_flat else [plain(item, depth + 1) for item in value]
    if hasattr(value, "tolist"):
        return plain(value.tolist(), depth + 1)
    raise InputError(f"its tests must be plain data, not {type(value).__name__}")


def text_of(given: Any, role: str) -> str:
    """Of messages, the last words of that role. A tool's output is never taken for an answer."""
    if isinstance(given, str):
        return given
    messages = [given] if isinstance(given, Mapping) else _unboxed(given)
    if not isinstance(messages, (list, tuple)) or not all(isinstance(item, Mapping) for item in messages):
        raise InputError(f"a prompt or a completion must be text or a list of messages, not {given!r:.100}")
    said = (_content(item.get("content")) for item in reversed(messages) if item.get("role", role) == role)
    return next(filter(None, said), "")


def _content(content: Any) -> str:
    if isinstance(parts := _unboxed(content), (list, tuple)):
        return "".join(part.get("text") or "" for part in parts if isinstance(part, Mapping))
    return "" if is_null(content) else content or ""


def _unboxed(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value
