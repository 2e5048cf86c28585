"""Reads and writes case files."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from dialeval._validation import explain
from dialeval.cases.case import Case, CheckSpec
from problems.atomic import replacing
from problems.errors import InputError
from problems.jsonl import read_records, to_line

WRITTEN = Path(__file__).with_name("written")
SMOKE_SET = WRITTEN / "smoke.jsonl"

CheckKinds = Mapping[str, type[CheckSpec]]


class CaseLine(NamedTuple):
    line: int
    case: Case


def scan_cases(
    path: str | os.PathLike[str], check_kinds: CheckKinds
) -> tuple[list[CaseLine], list[InputError]]:
    """Every valid case of a file, and every fault up to the first line that is not JSON."""
    found: dict[str, CaseLine] = {}
    faults = []
    try:
        for record in read_records(path):
            try:
                case = Case.model_validate(record.fields, context={"check_kinds": check_kinds})
            except ValidationError as error:
                faults.append(record.error(explain(error)[1]))
                continue
            if first := found.get(case.case_id):
                faults.append(record.error(f"'case_id' {case.case_id!r} is a duplicate of line {first.line}"))
            else:
                found[case.case_id] = CaseLine(record.line, case)
    except InputError as error:
        faults.append(error)
    if not found and not faults:
        faults.append(InputError("holds no cases", path))
    return list(found.values()), faults


def read_cases(path: str | os.PathLike[str], check_kinds: CheckKinds) -> list[Case]:
    lines, faults = scan_cases(path, check_kinds)
    if faults:
        more = f" (and {len(faults) - 1} more; `dialeval check` lists them)" if faults[1:] else ""
        raise InputError(faults[0].cause + more, faults[0].path, faults[0].line)
    return [line.case for line in lines]


def case_fields(case: Case) -> dict[str, Any]:
    """A case as it is stored, without the fields that are empty."""
    fields: dict[str, Any] = case.model_dump(exclude_defaults=True) | {"level": case.level}
    # A check's kind is its class's default, and would be dropped with the rest.
    for stored, checks in zip(
        [*fields.get("context", ()), fields],
        [*(turn.checks for turn in case.context), case.checks],
        strict=True,
    ):
        if checks:
            stored["checks"] = [
                {"kind": check.kind} | check.model_dump(mode="json", exclude_defaults=True)
                for check in checks
            ]
    return {name: fields[name] for name in Case.model_fields if name in fields}


def case_lines(cases: Iterable[Case]) -> Iterator[bytes]:
    return (to_line(case_fields(case)) for case in cases)


def write_cases(path: Path, cases: Iterable[Case]) -> None:
    with replacing(path) as stream:
        stream.writelines(case_lines(cases))
