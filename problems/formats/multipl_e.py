"""The Python part of MultiPL-E (Cassano et al., 2022). It has no reference solutions."""

from __future__ import annotations

from evalbase.files.jsonl import Record
from problems.formats.format import Format, checked_function, require_python
from problems.problem import CodeTests, Problem


def parse(record: Record) -> Problem:
    require_python(record, record.optional_text("language") or "py")
    prompt, tests = record.text("prompt"), record.text("tests")
    function = checked_function(record, tests)
    return Problem(
        task_id=record.identifier("name"),
        prompt=prompt,
        prefix=prompt,
        entry_point=function,
        function=function,
        tests=CodeTests(source=tests),
    )


FORMAT = Format(
    name="MultiPL-E",
    marks=("name", "prompt", "tests"),
    parse=parse,
    id_fields=("name",),
    test_fields=("tests",),
    cpu_seconds=15.0,
)
