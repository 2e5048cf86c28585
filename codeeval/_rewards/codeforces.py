"""open-r1/codeforces, judged as open-r1's own grading script does."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from codeeval._grading.prepared import source_of
from codeeval._rewards.rows import Found
from evalbase.files.jsonl import Record
from problems.formats.format import declared_tolerance
from problems.problem import StdioExamples

_LEAST_SECONDS, _MOST_SECONDS = 0.25, 60


def is_its_row(fields: Mapping[str, Any]) -> bool:
    """Also where `official_tests` has been given another name."""
    return any(fields.get(name) for name in ("official_tests", "generated_checker", "input_mode"))


def by_its_rules(record: Record, found: Found) -> Found:
    if record.get("interaction_format"):
        raise record.error("is an interactive problem, which its recorded inputs and outputs cannot judge")
    if record.get("input_mode") not in (None, "stdio"):
        raise record.error(f"has the input_mode {record.get('input_mode')!r:.40}; only 'stdio' can be scored")
    seconds = record.get("time_limit") or found.layout.cpu_seconds
    if type(seconds) not in (int, float) or not _LEAST_SECONDS <= seconds <= _MOST_SECONDS:
        raise record.error(
            f"'time_limit' must be a number of seconds from {_LEAST_SECONDS} to {_MOST_SECONDS}"
        )
    tests, checker = found.problem.tests, record.optional_text("generated_checker")
    assert isinstance(tests, StdioExamples)
    tests = StdioExamples(
        inputs=[text.replace("\r\n", "\n").removesuffix("\r") for text in tests.inputs],
        outputs=[[text.replace("\r\n", "\n") for text in case] for case in tests.outputs],
        tolerance=declared_tolerance(record),
        folds_yes_and_no=True,
        checker=f"{source_of('drivers', 'file_checker')}\nCHECKER = {checker!r}\n"
        if checker
        else tests.checker,
    )
    return Found(replace(found.problem, tests=tests), replace(found.layout, cpu_seconds=float(seconds)))
