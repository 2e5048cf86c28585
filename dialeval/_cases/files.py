"""Reads and writes case files."""

from __future__ import annotations

import gzip
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from dialeval._cases.case import Case, CheckSpec
from dialeval._cases.sheets import CaseSheet, as_row, read_sheets
from evalbase.config.validation import explain
from evalbase.errors import InputError
from evalbase.files.atomic import is_stream, replacing
from evalbase.files.jsonl import Record, read_records, to_line
from evalbase.files.tables import fits_a_cell, has_table_name, is_table, write_table

WRITTEN = Path(__file__).with_name("written")
SMOKE_SET = WRITTEN / "smoke.jsonl"

CheckKinds = Mapping[str, type[CheckSpec]]


class CaseLine(NamedTuple):
    line: int
    case: Case
    path: str | os.PathLike[str] | None = None
    """With the sheet, in a workbook of several."""

    def seen_from(self, path: str | os.PathLike[str] | None) -> str:
        return f"line {self.line}" + (f" of {self.path}" if self.path not in (None, path) else "")


class Scan(NamedTuple):
    lines: list[CaseLine]
    faults: list[InputError]
    sheets: list[CaseSheet]

    def cases(self) -> list[Case]:
        """Raises the first fault, if there is one."""
        if faults := self.faults:
            more = f" (and {len(faults) - 1} more; `dialeval check` lists them)" if faults[1:] else ""
            raise InputError(faults[0].cause + more, faults[0].path, faults[0].line)
        return [line.case for line in self.lines]


def scan_cases(path: str | os.PathLike[str], check_kinds: CheckKinds) -> Scan:
    """Every valid case of a file, and every fault up to the first that makes the rest unreadable."""
    found: dict[str, CaseLine] = {}
    faults = []
    sheets: list[CaseSheet] = []
    try:
        rows: Iterable[tuple[Record, CaseSheet | None]]
        if is_table(path):
            sheets = read_sheets(path)
            rows = ((record, sheet) for sheet in sheets for record in sheet.rows())
        else:
            rows = ((record, None) for record in read_records(path))
        for record, sheet in rows:
            try:
                case = _case(record, sheet, check_kinds)
            except InputError as error:
                faults.append(error)
                continue
            if first := found.get(case.case_id):
                cause = f"'case_id' {case.case_id!r} is a duplicate of {first.seen_from(record.path)}"
                faults.append(record.error(cause))
            else:
                found[case.case_id] = CaseLine(record.line, case, record.path)
    except InputError as error:
        faults.append(error)
    if not found and not faults:
        faults.append(InputError("holds no cases", path))
    return Scan(list(found.values()), faults, sheets)


def _case(record: Record, sheet: CaseSheet | None, check_kinds: CheckKinds) -> Case:
    fields = sheet.fields(record) if sheet else record.fields
    try:
        return Case.model_validate(fields, context={"check_kinds": check_kinds})
    except ValidationError as error:
        location, cause = explain(error)
        if sheet and location and (column := sheet.columns.get(field := str(location[0]))):
            cause = cause.replace(field, column, 1)
        raise record.error(cause) from None


def read_cases(path: str | os.PathLike[str], check_kinds: CheckKinds) -> list[Case]:
    return scan_cases(path, check_kinds).cases()


def case_fields(case: Case) -> dict[str, Any]:
    """A case as it is stored, without the fields that are empty."""
    fields: dict[str, Any] = case.model_dump(exclude_defaults=True) | {"level": case.level}
    # A check's `kind` is a default value, which `exclude_defaults` would drop.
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


def check_new(output: str | os.PathLike[str]) -> Path:
    """Refuses a file that has content, since people may have edited its cases."""
    path = Path(output).expanduser()
    if path.exists() and not is_stream(path) and (path.is_dir() or path.stat().st_size):
        raise InputError("exists already; give --output another file, or remove this one", path)
    return path


def write_records(path: Path, records: Iterable[dict[str, Any]]) -> None:
    """As JSON Lines, or a JSON array if the name ends in .json; gzipped if in .gz."""
    name, lines = path.name.lower(), list(map(to_line, records))
    if name.removesuffix(".gz").endswith(".json"):
        content = b"[\n" + b",\n".join(map(bytes.rstrip, lines)) + b"\n]\n"
    else:
        content = b"".join(lines)
    try:
        with replacing(path) as stream:
            stream.write(gzip.compress(content, mtime=0) if name.endswith(".gz") else content)
    except (IsADirectoryError, NotADirectoryError, FileExistsError, PermissionError) as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None


def write_cases(path: Path, cases: Iterable[Case]) -> None:
    """As a table if the name of the file says so, and else as `write_records` does."""
    if not has_table_name(path):
        write_records(path, map(case_fields, cases))
        return
    rows = [as_row(case_fields(case)) for case in cases]
    if any("dimension" in row for row in rows):
        # Beside cases that have a dimension, an empty cell is refused unless the row has a category.
        rows = [row if "dimension" in row else {"category": "-"} | row for row in rows]
    for row in rows:
        if not all(fits_a_cell(str(cell)) for cell in row.values()):
            raise InputError(f"case {row['case_id']!r} does not fit a spreadsheet's cells; use .jsonl", path)
    # Drafts have no reference yet, and need a column to write it in.
    used = {"reference_answer", *(name for row in rows for name in row)}
    write_table(path, rows, [name for name in Case.model_fields if name in used])
