"""MBPP (Austin et al., 2021), full and sanitized. A sample is a whole program."""

from __future__ import annotations

import re

from evalbase.files.jsonl import Record
from problems.formats.format import Format, listed_tests, texts
from problems.formats.own_tests import DEFINES_CHECK
from problems.problem import CodeTests, Problem

TEST_SPLIT = range(11, 511)

_CALLED = re.compile(r"(?<![\w.])(\w+) *\(")
_CALLS_CHECK = re.compile(r"(?<!def )\bcheck *\(")
_DEFINED = re.compile(r"^def +(\w+)", re.MULTILINE)


def parse(record: Record) -> Problem:
    asserts = listed_tests(record, "test_list", "test_case_list")
    # MBPP+ on the Hugging Face hub has its many further inputs here.
    further = (record.optional_text("test") or "").strip()
    if not (asserts or further):
        raise record.error("'test_list' is empty, so every sample would pass")
    imports = texts(
        record, "'test_imports'", record.embedded("test_imports") if record.get("test_imports") else []
    )
    setup = record.optional_text("test_setup_code") or ""
    reference = record.optional_text("code")
    shown = asserts[0] if asserts else ""
    defined = set(_DEFINED.findall(reference or ""))
    function = next((name for name in _CALLED.findall(shown or further) if name in defined), None)
    statement = record.text(record.first_of("text", "prompt") or "text")
    return Problem(
        task_id=record.identifier("task_id"),
        # The statement alone does not give the function's name.
        prompt=f'"""\n{statement}\n{shown}\n"""\n',
        entry_point=function,
        function=function,
        tests=CodeTests(
            source="\n".join([*imports, setup, *asserts, *filter(None, [further])]),
            needs_check_call=bool(
                function and DEFINES_CHECK.search(further) and not _CALLS_CHECK.search(further)
            ),
        ),
        reference=reference or None,
    )


FORMAT = Format(
    name="MBPP",
    marks=("test_list",),
    parse=parse,
    test_fields=("test_list", "test_case_list", "test"),
    code_fields=("test_imports", "test_setup_code"),
    spare_fields=("challenge_test_list",),
    cpu_seconds=10.0,
)
