"""Rows whose tests are inputs with outputs: of a script, or of calls of a function."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from codeeval._grading.syntax import literal_of
from codeeval._rewards import codeforces
from codeeval._rewards.rows import Found, member
from codeeval._rewards.solutions import solutions_in
from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from problems.formats import apps, livecodebench
from problems.formats.format import require_pairs
from problems.problem import CallExamples

# verl's prime_code has LiveCodeBench's imports and a deeper stack. TACO's and DeepCoder's graders add the rest.
TRAINERS_PREAMBLE = (
    *livecodebench.PREAMBLE,
    "sys.setrecursionlimit(600000)",
    "import fractions, os, time",
    "import numpy as np",
)

_CALL_KINDS = ("functional", "function_call")


def problem_of_cases(record: Record, name: str, cases: list[dict[str, Any]]) -> Found:
    """From a list of objects, any of which may say what kind of case it is and name the function."""
    if odd := [case for case in cases if not {"input", "output"} <= case.keys()]:
        raise record.error(f"each of {name!r} needs 'input' and 'output', and one has {list(odd[0])!r:.100}")
    function = next(filter(None, map(_function_in, (record.fields, *cases))), None)
    kinds = [case.get("testtype") or case.get("type") for case in cases]
    if not function and any(kind in _CALL_KINDS for kind in kinds):
        raise record.error(
            "its cases are calls, but no 'fn_name' or metadata's 'func_name' names the function"
        )
    columns = {f"{side}s": [case[side] for case in cases] for side in ("input", "output")}
    record = replace(record, fields={**record.fields, **columns, "fn_name": function})
    return problem_of_columns(record, is_livecodebench=bool(cases[0].get("testtype")))


def problem_of_columns(record: Record, *, is_livecodebench: bool) -> Found:
    """From the lists `inputs` and `outputs`. `is_livecodebench` says that the set's makers use that grader."""
    fields = record.fields
    inputs, outputs, function = fields["inputs"], fields["outputs"], _function_in(fields)
    require_pairs(record, inputs, outputs)
    are_texts = all(isinstance(given, str) for given in inputs)
    if is_livecodebench and are_texts and all(isinstance(output, str) for output in outputs):
        found = _as_livecodebench(record, function, outputs)
    elif function and are_texts:
        found = _with_printed_results(record, function)
    else:
        cases = {"inputs": inputs, "outputs": outputs, "fn_name": function}
        problem = apps.parse(replace(record, fields={**fields, "input_output": cases, "solutions": None}))
        found = Found(problem, apps.FORMAT)
    if not function and codeforces.is_its_row(fields):
        found = codeforces.by_its_rules(record, found)
    reference = found.problem.reference or next(solutions_in(fields), None)
    return replace(found, problem=replace(found.problem, preamble=TRAINERS_PREAMBLE, reference=reference))


def _function_in(fields: dict[str, Any]) -> Any:
    return fields.get("fn_name") or fields.get("func_name") or member(fields.get("metadata"), "func_name")


def _as_livecodebench(record: Record, function: object, outputs: list[str]) -> Found:
    pairs = zip(record.fields["inputs"], outputs, strict=True)
    cases = [{"input": given, "output": output} for given, output in pairs]
    fields = {**record.fields, "public_test_cases": cases, "metadata": {"func_name": function}}
    return Found(livecodebench.parse(replace(record, fields=fields)), livecodebench.FORMAT)


def _with_printed_results(record: Record, function: object) -> Found:
    """verl writes arguments as LiveCodeBench does, but a result as it would be printed."""
    outputs = record.fields["outputs"]
    found = _as_livecodebench(record, function, ["null"] * len(outputs))
    assert isinstance(found.problem.tests, CallExamples)
    tests = replace(found.problem.tests, results=[_readings(record, output) for output in outputs])
    return replace(found, problem=replace(found.problem, tests=tests))


def _readings(record: Record, printed: Any) -> tuple[Any, ...]:
    """The values that print so: `12` may be a number or a text. JSON's spelling serves, or Python's."""
    if not isinstance(printed, str):
        return (printed,)
    printed = printed.rstrip("\n")
    with suppress(InputError):
        return printed, record.parse(printed, "an output")
    if printed in ("True", "False", "None") or printed.startswith(("[", "(", "{")):
        with suppress(TypeError, ValueError):
            return printed, json.loads(json.dumps(literal_of(printed)))
    return (printed,)
