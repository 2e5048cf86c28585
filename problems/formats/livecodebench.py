"""LiveCodeBench's code generation problems (Jain et al., 2024)."""

from __future__ import annotations

import base64
import pickletools
import zlib
from itertools import accumulate, islice
from typing import Any

from evalbase.files.jsonl import Record
from problems.formats.format import (
    Format,
    declared_tolerance,
    groups_of,
    method_or_function,
    require_pairs,
    stdio_examples,
    texts,
)
from problems.problem import CallExamples, Problem, StdioExamples

_MAX_UNPACKED_BYTES = 2**30
_PIECE_BYTES = 2**14
_BEST_ZLIB_RATIO = 1032
_MAX_PICKLE_STEPS = 10
_GROUPS = ("difficulty", "platform")
_MODULES = (
    *("string", "re", "datetime", "collections", "heapq", "bisect", "copy", "math", "random", "statistics"),
    *("itertools", "functools", "operator", "io", "sys", "json"),
)
PREAMBLE = (
    *(f"from {name} import *" for name in (*_MODULES, "builtins", "typing")),
    f"import {', '.join(_MODULES)}",
    "sys.setrecursionlimit(50000)",
)
_PICKLE_TEXT = {"SHORT_BINUNICODE", "BINUNICODE", "BINUNICODE8"}
_PICKLE_FRAMING = {"PROTO", "FRAME", "MEMOIZE", "BINPUT", "STOP"}


def parse(record: Record) -> Problem:
    cases = [*_cases(record, "public_test_cases"), *_cases(record, "private_test_cases")]
    inputs, outputs = (
        texts(record, f"the {side}s", [case.get(side) for case in cases]) for side in ("input", "output")
    )
    require_pairs(record, inputs, outputs)
    metadata = record.embedded("metadata") if record.get("metadata") else None
    function = metadata.get("func_name") if isinstance(metadata, dict) else None
    tests: CallExamples | StdioExamples
    if function:
        tests = CallExamples(
            arguments=[
                [record.parse(line, "an argument") for line in text.strip().split("\n")] for text in inputs
            ],
            results=[record.parse(text, "an output") for text in outputs],
            tolerance=declared_tolerance(record),
        )
    else:
        tests = stdio_examples(record, "livecodebench", inputs, [[output] for output in outputs])
    parts = (record.optional_text(name) for name in ("question_content", "starter_code"))
    return Problem(
        task_id=record.identifier("question_id"),
        prompt="\n\n".join(filter(None, parts)),
        entry_point=method_or_function(record, function) if function else None,
        function=function or None,
        preamble=PREAMBLE,
        tests=tests,
        groups=groups_of({name: record.get(name) for name in _GROUPS}, *_GROUPS),
        reference=record.optional_text("canonical_solution"),
    )


def _cases(record: Record, name: str) -> list[dict[str, Any]]:
    cases = record.get(name) or []
    if isinstance(cases, str):
        cases = record.parse(cases if cases.lstrip().startswith("[") else _unpacked(record, name), repr(name))
    if not isinstance(cases, list) or not all(isinstance(case, dict) for case in cases):
        raise record.error(f"{name!r} must be a list of objects with 'input' and 'output'")
    return cases


def _unpacked(record: Record, name: str) -> str:
    """Base64 of zlib of a pickled string. The pickle is read as a list of instructions, and never run."""
    try:
        packed = base64.b64decode(record.text(name))
        data = None if _unpacks_too_far(packed) else zlib.decompress(packed)
        operations = islice(pickletools.genops(data), _MAX_PICKLE_STEPS) if data is not None else ()
        steps = [(op.name, text) for op, text, _ in operations if op.name not in _PICKLE_FRAMING]
    except (ValueError, zlib.error):
        raise record.error(f"{name!r} is neither JSON nor packed JSON") from None
    if data is None:
        raise record.error(f"{name!r} unpacks to more than the limit of {_MAX_UNPACKED_BYTES >> 20:,} MiB")
    if len(steps) != 1 or steps[0][0] not in _PICKLE_TEXT:
        raise record.error(f"{name!r} is a pickle of something other than text, which is not safe to load")
    return str(steps[0][1])


def _unpacks_too_far(packed: bytes) -> bool:
    """Found out without keeping what comes out."""
    if len(packed) * _BEST_ZLIB_RATIO <= _MAX_UNPACKED_BYTES:
        return False
    unpacker = zlib.decompressobj()
    pieces = (packed[start : start + _PIECE_BYTES] for start in range(0, len(packed), _PIECE_BYTES))
    sizes = (len(unpacker.decompress(piece)) for piece in pieces if not unpacker.eof)
    return any(size > _MAX_UNPACKED_BYTES for size in accumulate(sizes))


FORMAT = Format(
    name="LiveCodeBench",
    marks=("question_id", "public_test_cases"),
    parse=parse,
    kept_fields=("question_content", "starter_code"),
    id_fields=("question_id",),
    test_fields=("public_test_cases", "private_test_cases"),
    cpu_seconds=6.0,
)
