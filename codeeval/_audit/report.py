"""The file with a line for each row. It grows as rows are vetted, and an interrupted audit resumes from it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, get_args

from codeeval._audit.findings import Finding
from codeeval._rewards.faults import Kind
from evalbase.errors import InputError
from evalbase.files.atomic import replacing
from evalbase.files.journal import Journal
from evalbase.files.jsonl import to_line

AUDIT_FORMAT = 1
STATUSES = ("clean", *get_args(Kind))

_TYPES = {"status": str, "cause": str | None, "id": str | None, "solved": bool, "key": str}


class Entry(NamedTuple):
    row: int
    """Its position in the set, from 0."""
    line: int | None
    key: str
    """A digest of the row and of the settings, which together decide the finding."""
    finding: Finding

    def fields(self) -> dict[str, Any]:
        status, cause, name, _ = self.finding
        return {"row": self.row, "line": self.line, "id": name, "status": status, "cause": cause}

    def stored(self) -> dict[str, Any]:
        return {
            **self.fields(),
            "solved": self.finding.is_solved,
            "key": self.key,
            "audit_format": AUDIT_FORMAT,
        }


class Report:
    def __init__(self, path: Path, *, resume: bool) -> None:
        self._path = path
        try:
            self._journal = Journal(path)
        except OSError as error:
            raise InputError(
                f"cannot be written: {error.strerror}; give --output in another folder", path
            ) from None
        if not self._journal.claim():
            self._journal.close()
            raise InputError("another audit is writing it", path)
        if not resume:
            self._journal.truncate()

    def earlier_findings(self) -> dict[str, Finding]:
        """By key. A damaged line is passed over, and its row is vetted again."""
        return {
            line["key"]: Finding(line["status"], line.get("cause"), line.get("id"), line["solved"])
            for line in (line.fields or {} for line in self._journal.lines())
            if line.get("audit_format") == AUDIT_FORMAT
            and all(isinstance(line.get(name), kind) for name, kind in _TYPES.items())
            and line["status"] in STATUSES
        }

    def add(self, entry: Entry) -> None:
        self._journal.append(entry.stored())

    def finish(self, entries: Iterable[Entry]) -> None:
        """Leaves exactly these in it."""
        self.close()
        with replacing(self._path) as stream:
            stream.writelines(to_line(entry.stored()) for entry in entries)

    def close(self) -> None:
        self._journal.close()
