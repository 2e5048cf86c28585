"""LiveCodeBench's code generation problems (Jain et al., 2024)."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from evalbase.files.json_values import LimitError, items_of
from evalbase.files.jsonl import Record
from evalbase.files.spool import Spool, SpooledList
from problems.formats.format import (
    Format,
    declared_tolerance,
    groups_of,
    method_or_function,
    require_pairs,
    stdio_examples,
)
from problems.formats.packed_cases import UnsafePickleError, unpacked
from problems.problem import CallExamples, Problem, Sampling

_TEST_FIELDS = ("public_test_cases", "private_test_cases")
_PLAIN = re.compile(r"\s*\[")
_MODULES = (
    *("string", "re", "datetime", "collections", "heapq", "bisect", "copy", "math", "random", "statistics"),
    *("itertools", "functools", "operator", "io", "sys", "json"),
)
PREAMBLE = (
    *(f"from {name} import *" for name in (*_MODULES, "builtins", "typing")),
    f"import {', '.join(_MODULES)}",
    "sys.setrecursionlimit(50000)",
)


def parse(record: Record, spool: Spool | None = None) -> Problem:
    """With a spool, only one case at a time is in memory."""
    metadata = record.embedded("metadata") if record.get("metadata") else None
    function = metadata.get("func_name") if isinstance(metadata, dict) else None
    inputs: list[Any] | SpooledList[Any] = [] if spool is None else SpooledList(spool)
    outputs: list[Any] | SpooledList[Any] = [] if spool is None else SpooledList(spool)
    for given, wanted in (case for name in _TEST_FIELDS for case in _cases(record, name)):
        if function:
            inputs.append([record.parse(line, "an argument") for line in given.strip().split("\n")])
            outputs.append(record.parse(wanted, "an output"))
        else:
            inputs.append(given)
            outputs.append([wanted])
    require_pairs(record, inputs, outputs)
    tests = (
        CallExamples(arguments=inputs, results=outputs, tolerance=declared_tolerance(record))
        if function
        else stdio_examples(record, "livecodebench", inputs, outputs)
    )
    parts = (record.optional_text(name) for name in ("question_content", "starter_code"))
    return Problem(
        task_id=record.identifier("question_id"),
        prompt="\n\n".join(filter(None, parts)),
        entry_point=method_or_function(record, function) if function else None,
        function=function or None,
        preamble=PREAMBLE,
        tests=tests,
        groups=groups_of(record, "difficulty", "platform"),
        reference=record.optional_text("canonical_solution"),
    )


def _cases(record: Record, name: str) -> Iterator[tuple[str, str]]:
    cases = record.get(name) or []
    if isinstance(cases, str):
        cases = _parsed(record, name)
    for case in cases if isinstance(cases, (list, Iterator)) else [None]:
        match case:
            case {"input": str(given), "output": str(wanted)}:
                yield given, wanted
            case _:
                raise record.error(f"{name!r} must be a list of objects with the texts 'input' and 'output'")


def _parsed(record: Record, name: str) -> Iterator[Any]:
    text = record.text(name)
    try:
        yield from items_of([text] if _PLAIN.match(text) else unpacked(text))
    except (LimitError, UnsafePickleError) as error:
        raise record.error(f"{name!r} {error}") from None
    except json.JSONDecodeError as error:
        raise record.error(f"{name!r} is not valid JSON: {error.msg.removesuffix(' at')}") from None
    except ValueError:
        raise record.error(f"{name!r} is neither JSON nor packed JSON") from None


FORMAT = Format(
    name="LiveCodeBench",
    marks=("question_id", "public_test_cases"),
    parse=parse,
    spooling=lambda spool: partial(parse, spool=spool),
    kept_fields=("question_content", "starter_code"),
    id_fields=("question_id",),
    test_fields=_TEST_FIELDS,
    cpu_seconds=6.0,
    sampling=Sampling(10, 0.2, 0.95),
)
