"""The problem that a row of a training set holds, whichever columns it uses."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from codeeval._extraction.markup import read_blocks
from codeeval._grading.names import resolve_names
from codeeval._grading.syntax import globals_of
from codeeval._grading.unit import as_unit_tests
from codeeval._grading.vetting import needs_runner
from codeeval._rewards import leetcode
from evalbase.errors import InputError
from evalbase.files.json_values import MAX_NESTING
from evalbase.files.jsonl import Record
from problems.formats import (
    apps,
    codecontests,
    evalplus,
    humaneval,
    kodcode,
    leetcodedataset,
    livecodebench,
    mbpp,
)
from problems.formats.format import Format, require_pairs, texts
from problems.formats.own_tests import DEFINES_CHECK
from problems.problem import CallExamples, CodeTests, Problem

TASK_ID = "row"

# Each of these holds tests in one of several shapes. The first that a row has is taken.
_HOLDERS = (
    *("input_output", "assert_case", "test", "test_code", "test_list", "tests", "test_cases"),
    *("verification_info", "ground_truth", "reward_model"),
)
_PUBLISHED = {
    "base_input": evalplus.FORMAT,
    "public_test_cases": livecodebench.FORMAT,
    "public_tests": codecontests.FORMAT,
}
# Under its harness's 3 s some of the set's own references fail, and right answers would be punished.
_LEETCODE = replace(leetcodedataset.FORMAT, cpu_seconds=10.0)
TEST_COLUMNS = (*_PUBLISHED, "inputs", *_HOLDERS)
COLUMNS = frozenset({
    *TEST_COLUMNS, "outputs", "fn_name", "func_name", "task_id", "prompt", "entry_point", "canonical_solution", "code",
    "plus_input", "atol", "test_imports", "test_setup_code", "solutions", "private_test_cases", "metadata",
    "private_tests", "generated_tests", "tolerance", "checker", "language", "solution",
})  # fmt: skip

# A `language` column may also name the language of the statement.
_OTHER_LANGUAGES = frozenset(
    {"bash", "c", "c++", "cpp", "csharp", "go", "java", "javascript", "rust", "typescript"}
)
_SCALARS = frozenset({str, int, float, bool, type(None)})
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*["{\]])')
_JUDGES = re.compile(r"assert|raise|check|\bdef +test")
_CALLS_CHECK = re.compile(r"^check *\(", re.MULTILINE)
_CODE_START = re.compile(r"^(?:from +[\w.]+ +import|import|def|class) ", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Found:
    problem: Problem
    layout: Format
    """Whose limits it gets."""


def plain(value: Any, depth: int = 0) -> Any:
    """As JSON would have it. Data sets deliver numpy arrays, tuples and mappings of their own."""
    if type(value) in _SCALARS:
        return value
    if depth > MAX_NESTING:
        raise InputError(f"its tests are nested more than {MAX_NESTING} levels deep")
    if isinstance(value, Mapping):
        return {plain(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item, depth + 1) for item in value]
    if hasattr(value, "tolist"):
        return plain(value.tolist(), depth + 1)
    raise InputError(f"its tests must be plain data, not {type(value).__name__}")


def text_of(given: Any, role: str) -> str:
    """Of messages, the last words of that role. A tool's output is never taken for an answer."""
    if isinstance(given, str):
        return given
    messages = (
        [given] if isinstance(given, Mapping) else given.tolist() if hasattr(given, "tolist") else given
    )
    if not isinstance(messages, (list, tuple)) or not all(isinstance(item, Mapping) for item in messages):
        raise InputError(f"a prompt or a completion must be text or a list of messages, not {given!r:.100}")
    said = (_content(item.get("content")) for item in reversed(messages) if item.get("role", role) == role)
    return next(filter(None, said), "")


def _content(content: Any) -> str:
    if isinstance(content, (list, tuple)):
        return "".join(part.get("text") or "" for part in content if isinstance(part, Mapping))
    return content or ""


def has_tests(fields: Mapping[str, Any]) -> bool:
    return any(fields.get(name) is not None for name in TEST_COLUMNS)


def problem_in(fields: Mapping[str, Any]) -> Found:
    found = _found(fields)
    return replace(found, problem=replace(found.problem, task_id=TASK_ID))


def _found(fields: Mapping[str, Any]) -> Found:
    # A table that joins several sets fills the columns of the others with nulls.
    given = {name: value for name, value in fields.items() if value is not None}
    if "fn_name" not in given and "func_name" in given:
        given["fn_name"] = given["func_name"]
    record = Record(TASK_ID, 1, {**dict.fromkeys(("task_id", "question_id", "name"), TASK_ID), **given})
    if str(given.get("language", "")).lower() in _OTHER_LANGUAGES:
        raise record.error(f"is a problem in {given['language']}; only Python can be scored")
    for mark, layout in _PUBLISHED.items():
        if mark in given:
            return Found(layout.parse(record), layout)
    if "inputs" in given and "outputs" in given and not _any_of(given.get("assert_case")):
        return _examples(record)
    if "entry_point" in given and isinstance(code := given.get("test"), str) and DEFINES_CHECK.search(code):
        # LeetCodeDataset also has `input_output`, which is no more than a record of the calls.
        return _test_code(record, code)
    name = next((name for name in _HOLDERS if given.get(name) not in (None, "", [])), None)
    if name is None:
        raise record.error(f"has no tests; they go in one of: {', '.join(TEST_COLUMNS)}")
    value = given[name]
    if isinstance(value, str) and _JSON_START.match(value):
        value = record.embedded(name)
    beside = {key: item for key, item in given.items() if key not in TEST_COLUMNS}
    if isinstance(value, dict):
        return _found({**beside, **value})
    if isinstance(value, list) and value and all(isinstance(case, dict) for case in value):
        if odd := [case for case in value if not {"input", "output"} <= case.keys()]:
            raise record.error(
                f"each of {name!r} needs 'input' and 'output', and one has {list(odd[0])!r:.100}"
            )
        function = given.get("fn_name") or value[0].get("fn_name") or value[0].get("func_name")
        cases = {f"{side}s": [case[side] for case in value] for side in ("input", "output")}
        return _found({**beside, "fn_name": function, **cases})
    if name == "assert_case" and (_any_of(given.get("inputs")) or _any_of(given.get("outputs"))):
        raise record.error("has 'assert_case' together with inputs or outputs, which cannot be judged sealed")
    source = value if isinstance(value, str) else "\n".join(texts(record, repr(name), value))
    if not _JUDGES.search(source):
        raise record.error(f"{name!r} is neither test code nor JSON that holds tests: {source[:60]!r}")
    return _test_code(record, source)


def _any_of(values: object) -> bool:
    return any(values) if isinstance(values, list) else bool(values)


def _examples(record: Record) -> Found:
    fields = record.fields
    inputs, outputs, function = fields["inputs"], fields["outputs"], fields.get("fn_name")
    require_pairs(record, inputs, outputs)
    if not (function and all(isinstance(given, str) for given in inputs)):
        cases = {"inputs": inputs, "outputs": outputs, "fn_name": function}
        return Found(apps.parse(replace(record, fields={**fields, "input_output": cases})), apps.FORMAT)
    # verl writes arguments as LiveCodeBench does, but a result as it would be printed.
    calls = [{"input": given, "output": "null"} for given in inputs]
    problem = livecodebench.parse(
        replace(record, fields={**fields, "public_test_cases": calls, "metadata": {"func_name": function}})
    )
    assert isinstance(problem.tests, CallExamples)
    results = [_readings(record, output) for output in outputs]
    return Found(replace(problem, tests=replace(problem.tests, results=results)), livecodebench.FORMAT)


def _readings(record: Record, printed: Any) -> tuple[Any, ...]:
    """The values that print so: `12` may be a number or a text. JSON's spelling serves, or Python's."""
    if not isinstance(printed, str):
        return (printed,)
    printed = printed.rstrip("\n")
    with suppress(InputError):
        return printed, record.parse(printed, "an output")
    if printed in ("True", "False", "None") or printed.startswith(("[", "(", "{")):
        with suppress(SyntaxError, TypeError, ValueError, RecursionError, MemoryError):
            return printed, json.loads(json.dumps(ast.literal_eval(printed)))
    return (printed,)


def _test_code(record: Record, source: str) -> Found:
    needs_call = bool(DEFINES_CHECK.search(source)) and not _CALLS_CHECK.search(source)
    named = (record.optional_text("entry_point") or record.optional_text("fn_name") or "").strip()
    # Tests that reach it another way, as in `Solution().name`, must not make it a global that an answer needs.
    is_used = needs_call or re.search(rf"(?<![\w.]){re.escape(named)}\b", source)
    entry_point = named if named and is_used else None
    function = entry_point and entry_point.rpartition(".")[2]
    if needs_call and entry_point is None:
        raise record.error("its tests define check(), so it needs an 'entry_point' to call that with")
    imports = texts(record, "'test_imports'", record.get("test_imports") or [])
    source = "\n".join([*imports, record.optional_text("test_setup_code") or "", source])
    prompt = record.optional_text("prompt") or ""
    prefix = _stub(prompt, function) if function else ""
    is_leetcode = (entry_point or "").startswith("Solution().")
    if is_leetcode:
        prefix = leetcode.PRELUDE + prefix if prefix or not _is_code(prompt) else f"{prompt}\n"
    solution = record.optional_text("canonical_solution") or record.optional_text("code")
    is_whole = solution is not None and (function is None or _defines(solution, function))
    tests = CodeTests(source=source, needs_check_call=needs_call)
    problem = Problem(
        task_id=TASK_ID,
        prompt=prefix,
        prefix=prefix,
        entry_point=entry_point,
        function=function,
        tests=tests,
        reference=f"{prefix.rstrip()}\n{solution}" if solution and (prefix or is_whole) else None,
    )
    module = record.get("solution") if isinstance(record.get("solution"), str) else None
    # KodCode's rows have a `solution`, and are for pytest even where the tests also call themselves.
    if needs_runner(source, needs_call) or (module and "def test" in source):
        problem = replace(
            problem, tests=as_unit_tests(tests, entry_point), reference=problem.reference or module
        )
        return Found(problem, kodcode.FORMAT)
    if function is None and len(wanted := resolve_names(problem, source).wanted) == 1:
        # Extraction can then tell the answer from its demonstrations.
        problem = replace(problem, function=wanted[0])
    return Found(problem, _LEETCODE if is_leetcode else humaneval.FORMAT if needs_call else mbpp.FORMAT)


def _is_code(prompt: str) -> bool:
    found = globals_of(prompt)
    return bool(found and found[1])


def _stub(prompt: str, function: str) -> str:
    """The code in a prompt, which gives the tests their helpers. Chat prompts put words around it."""
    for text in _code_in(prompt):
        trial = Problem(task_id=TASK_ID, prompt=text, prefix=text, tests=CodeTests(source=""))
        if _defines(text, function) and resolve_names(trial, "").setup:
            return text
    return ""


def _code_in(prompt: str) -> Iterator[str]:
    yield prompt
    yield from (f"{block.text.rstrip()}\n" for block in reversed(read_blocks(prompt)) if block.is_fenced)
    if start := _CODE_START.search(prompt):
        yield f"{prompt[start.start() :].rstrip()}\n"


def _defines(source: str, function: str) -> bool:
    return bool(re.search(rf"\b(?:def|class) +{re.escape(function)}\b", source))
