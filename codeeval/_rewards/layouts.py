"""The problem that a row of a training set holds, whichever columns it uses."""

from __future__ import annotations

import base64
import re
import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from codeeval._grading.syntax import globals_of
from codeeval._languages import language_called
from codeeval._rewards.cases import TRAINERS_PREAMBLE, problem_of_cases, problem_of_columns
from codeeval._rewards.code_tests import problem_of_code
from codeeval._rewards.rows import (
    GENERAL_HOLDERS,
    HOLDERS,
    TASK_ID,
    TEST_COLUMNS,
    Found,
    NotCode,
    by_name,
    is_labelled_code,
    stored_in,
)
from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from problems.formats import codecontests, evalplus, livecodebench
from problems.formats.format import is_blank, texts
from problems.formats.own_tests import DEFINES_CHECK
from problems.problem import StdioExamples

_PUBLISHED = {
    "base_input": evalplus.FORMAT,
    "public_test_cases": livecodebench.FORMAT,
    "public_tests": codecontests.FORMAT,
}
_MAX_UNPACKED_BYTES = 2**30
_STORED_START = re.compile(r"""\s*(?:\{\s*["'}]|\[\s*["'{\]])""")
# As `json.dumps` leaves a column that was JSON already.
_ENCODED_TWICE = re.compile(r'\s*"[\[{]+\\"')
_JUDGES = re.compile(r"assert|raise|check|\bdef +test")
_STARTS_AS_CODE = re.compile(r"^[ \t]*(?:assert\b|def +\w+\()", re.MULTILINE)


def problem_in(fields: Mapping[str, Any]) -> Found:
    """Raises NotCode for a row of another kind of task, and InputError for one that is malformed."""
    try:
        found = _found(fields)
    except InputError as error:
        is_code = is_labelled_code(fields)
        is_other = isinstance(error, NotCode) if is_code is None else not is_code
        raise (NotCode if is_other else InputError)(error.cause) from None
    problem = replace(found.problem, task_id=TASK_ID)
    if isinstance(problem.tests, StdioExamples):
        problem = replace(problem, preamble=TRAINERS_PREAMBLE)
    return replace(found, problem=problem)


def _found(fields: Mapping[str, Any], is_nemo_gym: bool = False) -> Found:
    given = {name: value for name, value in fields.items() if not is_blank(value)}
    if "fn_name" not in given and "func_name" in given:
        given["fn_name"] = given["func_name"]
    record = Record(TASK_ID, 1, {**given, **dict.fromkeys(("question_id", "name"), TASK_ID)})
    record.fields.setdefault("task_id", TASK_ID)
    found = _in_layout(record, fields, is_nemo_gym)
    named = given.get("language")
    if named and isinstance(found.problem.tests, StdioExamples):
        return replace(found, problem=replace(found.problem, labels={"language": named}))
    if language := language_called(named):
        raise record.error(f"is a problem in {language.title}, where only stdin cases can give a reward")
    return found


def _in_layout(record: Record, fields: Mapping[str, Any], is_nemo_gym: bool) -> Found:
    """`fields` still has the blank columns, which the record has lost."""
    given = record.fields
    for mark, layout in _PUBLISHED.items():
        # In open-r1/codeforces, `generated_tests` is only a count.
        is_filled = any(isinstance(given.get(name), (str, list, dict)) for name in layout.test_fields)
        if mark in given or (is_filled and fields.get(mark) is not None):
            return Found(layout.parse(replace(record, fields={mark: fields[mark], **given})), layout)
    if is_nemo_gym and "packed" in given:
        given.update(_unpacked(record))
    name = next((name for name in HOLDERS if name in given), None)
    sides = ("inputs", "outputs")
    has_sides = all(side in given or fields.get(side) is not None for side in sides)
    is_filler = name is not None and given.keys().isdisjoint(sides)
    if has_sides and not is_filler and not _any_of(given.get("assert_case")):
        given.update({side: record.embedded(side) if side in given else [] for side in sides})
        return problem_of_columns(record, is_livecodebench=is_nemo_gym)
    if "entry_point" in given and isinstance(code := given.get("test"), str) and DEFINES_CHECK.search(code):
        # LeetCodeDataset also has `input_output`, which is no more than a record of the calls.
        return problem_of_code(record, code)
    if name is None:
        raise record.error(f"has no tests; they go in one of: {', '.join(TEST_COLUMNS)}")
    value = _decoded(name, given[name])
    if isinstance(value, dict):
        beside = {key: item for key, item in fields.items() if key not in TEST_COLUMNS}
        return _found({**beside, **by_name(value)}, is_nemo_gym or name == "verifier_metadata")
    if isinstance(value, list) and value and all(isinstance(case, dict) for case in value):
        return problem_of_cases(record, name, value)
    return problem_of_code(record, _source(record, name, value))


def _decoded(name: str, value: Any) -> Any:
    if isinstance(value, str) and _ENCODED_TWICE.match(value):
        value = stored_in(value, repr(name))
    return stored_in(value, repr(name)) if isinstance(value, str) and _STORED_START.match(value) else value


def _unpacked(record: Record) -> dict[str, Any]:
    """NeMo Gym stores large tests as base64 of zlib of JSON."""
    try:
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(base64.b64decode(record.text("packed")), _MAX_UNPACKED_BYTES).decode()
    except (ValueError, zlib.error) as error:
        raise record.error(f"'packed' cannot be unpacked: {error}") from None
    if not unpacker.eof:
        raise record.error("'packed' is cut short, or unpacks to more than the limit of 1 GiB")
    cases = record.parse(text, "'packed'")
    return {side: cases.get(side) if isinstance(cases, dict) else None for side in ("inputs", "outputs")}


def _source(record: Record, name: str, value: Any) -> str:
    if name == "assert_case" and (_any_of(record.get("inputs")) or _any_of(record.get("outputs"))):
        raise record.error("has 'assert_case' together with inputs or outputs, which cannot be judged sealed")
    if value == []:
        raise record.error(f"has no tests: {name!r} is empty")
    may_be_an_answer = name in GENERAL_HOLDERS
    parts = value if isinstance(value, list) else [value]
    source = "\n".join(map(str, parts) if may_be_an_answer else texts(record, repr(name), parts))
    if not _JUDGES.search(source) or (may_be_an_answer and not _is_python(source)):
        refusal = NotCode if may_be_an_answer else InputError
        raise refusal(
            f"{name!r} is neither test code, which needs an assert, nor JSON that holds tests: {source[:60]!r}"
        )
    return source


def _is_python(text: str) -> bool:
    """An answer in words may well have "check" or "raise" among them."""
    return bool(_STARTS_AS_CODE.search(text) or ("(" in text and globals_of(text)))


def _any_of(values: object) -> bool:
    return any(values) if isinstance(values, list) else bool(values)
