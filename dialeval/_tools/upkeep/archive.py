"""The retired cases of a case file: a case file of its own, which only grows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dialeval._cases.case import Case
from dialeval._cases.files import case_fields, read_cases, write_records
from dialeval._cases.identity import fingerprint
from dialeval._scorers.checks import CHECKS
from evalbase.errors import InputError
from evalbase.files.jsonl import read_records

FORMAT = 1


def archive_beside(cases: Path) -> Path:
    return cases.with_name(f"{Path(cases.name.removesuffix('.gz')).stem}.retired.jsonl")


def read_archive(path: Path) -> list[Case]:
    """Each case under the id that it had in the set."""
    if not path.exists() or not path.stat().st_size:
        return []
    cases = []
    for case in read_cases(path, CHECKS):
        note = case.metadata.get("retired")
        if not isinstance(note, dict) or note.get("format") != FORMAT:
            cause = f"is not an archive of format {FORMAT} (see case {case.case_id!r})"
            raise InputError(f"{cause}; give --archive another file", path)
        cases.append(case.model_copy(update={"case_id": str(note.get("case_id", case.case_id))}))
    return cases


def add_to_archive(path: Path, cases: Sequence[Case], notes: Mapping[str, dict[str, Any]]) -> None:
    """A case that an interrupted attempt has already put there is left as it is."""
    present = {fingerprint(case) for case in read_archive(path)}
    rows = [record.fields for record in read_records(path)] if present else []
    ids = {row.get("case_id") for row in rows}
    for case in cases:
        if fingerprint(case) in present:
            continue
        name = case.case_id
        while name in ids:  # An id can have been used again, for another case.
            name += "+"
        ids.add(name)
        note = {"format": FORMAT, "case_id": case.case_id, **notes[case.case_id]}
        rows.append(case_fields(case) | {"case_id": name, "metadata": case.metadata | {"retired": note}})
    write_records(path, rows)
