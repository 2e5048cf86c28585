"""APPS (Hendrycks et al., 2021) and TACO (Li et al., 2023): scripts that read stdin, and functions that are called."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from typing import Any

from evalbase.files.jsonl import Record
from problems.formats.format import (
    Format,
    NoTestsError,
    declared_tolerance,
    method_or_function,
    require_pairs,
    spooled,
    stdio_examples,
    texts,
)
from problems.problem import CallExamples, Problem, StdioExamples

_PREAMBLE = (
    "import sys, time, itertools, collections, math, fractions, random, heapq",
    "from itertools import accumulate, product, permutations, combinations",
    "from collections import Counter, OrderedDict, deque, defaultdict, ChainMap",
    "from functools import lru_cache",
    "from math import sqrt, sin, cos, tan, ceil, fabs, floor, gcd, exp, log, log2",
    "from typing import List, Tuple",
    "from heapq import *",
    "import numpy as np",
)
_ID_FIELDS = ("problem_id", "task_id", "id")
_FUNCTION = re.compile(r"def +(\w+)")


def parse(record: Record) -> Problem:
    cases = record.embedded("input_output")
    if not isinstance(cases, dict):
        raise NoTestsError(record, "'input_output' must hold 'inputs' and 'outputs'")
    inputs, outputs, function = cases.get("inputs"), cases.get("outputs"), cases.get("fn_name")
    require_pairs(record, inputs, outputs)
    if function:
        return _problem(record, function, _calls(record, cases["inputs"], cases["outputs"]))
    expected = [[_joined(record, output)] for output in cases["outputs"]]
    return _problem(
        record, None, _stdio(record, [_joined(record, item) for item in cases["inputs"]], expected)
    )


def _parse_flattened(record: Record) -> Problem:
    """MapCoder's copy of APPS, which writes a call's arguments one to a line."""
    cases = record.embedded("test_list")
    if not isinstance(cases, list) or not all(isinstance(case, dict) for case in cases):
        raise record.error("'test_list' must be a list of objects with 'input' and 'output'")
    inputs = texts(record, "the inputs", [case.get("input") for case in cases])
    outputs = [case.get("output") for case in cases]
    require_pairs(record, inputs, outputs)
    function = _FUNCTION.search(record.optional_text("starter_code") or "")
    if function:
        arguments = [[_guess(line) for line in text.split("\n")] for text in inputs]
        return _problem(record, function[1], _calls(record, arguments, outputs))
    return _problem(
        record, None, _stdio(record, inputs, [texts(record, "an output", item) for item in outputs])
    )


def _problem(record: Record, function: str | None, tests: CallExamples | StdioExamples) -> Problem:
    solutions = texts(record, "'solutions'", record.embedded("solutions")) if record.get("solutions") else []
    statement = record.optional_text(record.first_of("question", "description") or "question") or ""
    return Problem(
        task_id=record.identifier(record.first_of(*_ID_FIELDS) or "problem_id"),
        prompt=f"{statement}\n{record.optional_text('starter_code') or ''}".strip(),
        entry_point=None if function is None else method_or_function(record, function),
        function=function,
        preamble=_PREAMBLE,
        tests=tests,
        reference=solutions[0] if solutions else None,
    )


def _calls(record: Record, inputs: list[Any], outputs: list[Any]) -> CallExamples:
    if not all(isinstance(arguments, list) for arguments in inputs):
        raise NoTestsError(record, "each input of a call-based problem must be a list of arguments")
    return CallExamples(
        arguments=[[*map(_with_integer_keys, arguments[:1]), *arguments[1:]] for arguments in inputs],
        results=[
            [_with_integer_keys(output[0])]
            if isinstance(output, list) and len(output) == 1
            else _with_integer_keys(output)
            for output in outputs
        ],
        may_be_wrapped=True,
        tolerance=declared_tolerance(record),
    )


def _stdio(record: Record, inputs: list[str], outputs: list[list[str]]) -> StdioExamples:
    return stdio_examples(record, "apps", inputs, outputs)


def _joined(record: Record, text: Any) -> str:
    lines = text if isinstance(text, list) else [text]
    if not all(isinstance(line, str) for line in lines):
        raise NoTestsError(record, "without 'fn_name', each input and output must be text or a list of texts")
    return "\n".join(lines)


def _with_integer_keys(value: Any) -> Any:
    """JSON turned them into text."""
    with suppress(ValueError):
        return {int(key): item for key, item in value.items()} if isinstance(value, dict) else value
    return value


def _guess(line: str) -> Any:
    with suppress(MemoryError, OverflowError, RecursionError, SyntaxError, TypeError, ValueError):
        value = ast.literal_eval(line)
        # The line was made by str(), so a value that prints otherwise was text to begin with.
        if str(value) == line:
            return value
    return line


def _guessing_caveat(problems: list[Problem]) -> str | None:
    guessed = sum(problem.function is not None for problem in problems)
    return (
        f"This file does not keep the types of arguments, so for {guessed} call-based problems they are guessed "
        "('12' is taken for a number) and a right sample may fail. APPS's own layout keeps them."
        if guessed
        else None
    )


FORMAT = Format(
    name="APPS",
    marks=("input_output",),
    parse=parse,
    spooling=lambda spool: lambda record: spooled(parse(record), spool),
    id_fields=_ID_FIELDS,
    numbers_rows=True,
    test_fields=("input_output",),
    cpu_seconds=4.0,
)
FLATTENED_FORMAT = Format(
    name="APPS as MapCoder keeps it",
    marks=("test_list", "description"),
    parse=_parse_flattened,
    id_fields=_ID_FIELDS,
    test_fields=("test_list",),
    cpu_seconds=4.0,
    caveat=_guessing_caveat,
)
