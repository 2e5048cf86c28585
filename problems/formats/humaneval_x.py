"""The Python part of HumanEval-X (Zheng et al., 2023). Its tests call themselves."""

from __future__ import annotations

import re

from evalbase.files.jsonl import Record
from problems.formats.format import Format, checked_function, require_python
from problems.problem import CodeTests, Problem

_PREAMBLE = (
    "import math, re, sys, copy, datetime, itertools, collections, heapq, statistics, functools, hashlib, string",
    "import numpy, numpy as np",
    "from typing import *",
    "from collections import *",
)
_UNINDENTED_LINE = re.compile(r"^[^\s]", re.MULTILINE)


def body_of(generation: str) -> str:
    """HumanEval-X scores a generation up to its first line that is not indented."""
    end = _UNINDENTED_LINE.search(generation)
    return generation[: end.start()] if end else generation


def parse(record: Record) -> Problem:
    task_id = record.identifier("task_id")
    require_python(record, task_id.partition("/")[0])
    prompt, tests = record.text("prompt"), record.text("test")
    solution = record.optional_text("canonical_solution")
    function = checked_function(record, tests)
    return Problem(
        task_id=task_id,
        prompt=prompt,
        prefix=prompt,
        entry_point=function,
        function=function,
        preamble=_PREAMBLE,
        tests=CodeTests(source=tests),
        reference=prompt + solution if solution else None,
    )


FORMAT = Format(
    name="HumanEval-X",
    marks=("declaration", "test"),
    parse=parse,
    spare_fields=("example_test",),
    cpu_seconds=5.0,
)
