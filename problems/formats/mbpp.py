"""MBPP (Austin et al., 2021), full and sanitized. A sample is a whole program."""

from __future__ import annotations

import re

from evalbase.files.jsonl import Record
from problems.formats.format import Format, texts
from problems.problem import CodeTests, Problem

TEST_SPLIT = range(11, 511)

_CALLED = re.compile(r"(?<![\w.])(\w+) *\(")
_DEFINED = re.compile(r"^def +(\w+)", re.MULTILINE)


def parse(record: Record) -> Problem:
    asserts = texts(record, "'test_list'", record.embedded("test_list"))
    if not asserts:
        raise record.error("'test_list' is empty, so every sample would pass")
    imports = texts(
        record, "'test_imports'", record.embedded("test_imports") if record.get("test_imports") else []
    )
    reference = record.optional_text("code")
    defined = set(_DEFINED.findall(reference or ""))
    function = next((name for name in _CALLED.findall(asserts[0]) if name in defined), None)
    statement = record.text(record.first_of("text", "prompt") or "text")
    return Problem(
        task_id=record.identifier("task_id"),
        # The statement alone does not give the function's name.
        prompt=f'"""\n{statement}\n{asserts[0]}\n"""\n',
        entry_point=function,
        function=function,
        tests=CodeTests(
            source="\n".join([*imports, record.optional_text("test_setup_code") or "", *asserts])
        ),
        reference=reference or None,
    )


FORMAT = Format(name="MBPP", marks=("test_list",), parse=parse, cpu_seconds=10.0)
