"""What `dialeval check` finds in a case file."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dialeval._cases.case import Case
from dialeval._cases.dimensions import DIMENSIONS, LEVELS
from dialeval._cases.files import CaseLine, CheckKinds, scan_cases
from dialeval._cases.identity import wording
from dialeval._cases.sheets import CaseSheet
from dialeval._cases.variety import overused_requests
from evalbase.errors import InputError
from evalbase.text import counted

FORMAT = 1
# Cases in each dimension and level of a complete set. Those of the hard tier are far longer.
FULL_CELL, HARD_CELL = 50, 20


@dataclass(frozen=True)
class Audit:
    cases: list[Case]
    faults: list[InputError]
    duplicates: list[InputError]
    overused: list[InputError]
    sheets: Sequence[CaseSheet] = ()

    @property
    def sheet_names(self) -> list[str]:
        return [sheet.table.sheet for sheet in self.sheets if sheet.table.sheet]

    @property
    def extra_columns(self) -> list[str]:
        return list(dict.fromkeys(name for sheet in self.sheets for name in sheet.extra_columns))

    @property
    def drafts(self) -> list[str]:
        return [case.case_id for case in self.cases if case.is_draft]

    @property
    def is_complete(self) -> bool:
        return not (self.duplicates or self.overused or self.drafts or thin_cells(self.cases))

    def lines(self) -> Iterator[str]:
        counts = Counter((case.dimension, case.level) for case in self.cases)
        yield counted(len(self.cases), "valid case")
        if not self.cases or any(case.dimension for case in self.cases):
            yield " " * 18 + "".join(f"{f'L{level}':>6}" for level in LEVELS)
            for dimension in DIMENSIONS:
                yield f"{dimension:18}" + "".join(f"{counts[dimension, level]:6}" for level in LEVELS)
        if own := Counter(case.category or "no category" for case in self.cases if not case.dimension):
            yield "without a dimension: " + ", ".join(f"{name} {count}" for name, count in own.items())
        if critical := sum(case.critical for case in self.cases):
            yield f"critical: {critical}"
        if (thin := thin_cells(self.cases)) and own.total() < len(self.cases):
            cells = len(DIMENSIONS) * len(LEVELS)
            yield f"thin: {len(thin)} of these {cells} counts are under the {full_cell(self.cases)} of a complete set"
        yield from (f"duplicate: {duplicate}" for duplicate in self.duplicates)
        yield from (f"overused: {request}" for request in self.overused)
        if drafts := self.drafts:
            yield (
                f"warning: unreviewed drafts: {len(drafts)}, such as {drafts[0]!r}; "
                "check each one's dimension and write its reference_answer"
            )
        if self.sheet_names:
            yield f"sheets read: {', '.join(self.sheet_names)}"
        if self.extra_columns:
            yield f"columns kept as metadata, and not scored: {', '.join(self.extra_columns)}"

    def to_dict(self) -> dict[str, Any]:
        counts = Counter((case.dimension, case.level) for case in self.cases)
        findings = {"errors": self.faults, "duplicates": self.duplicates, "overused": self.overused}
        return {
            "format": FORMAT,
            "cases": len(self.cases),
            "complete": self.is_complete and not self.faults,
            "counts": {name: {str(level): counts[name, level] for level in LEVELS} for name in DIMENSIONS},
            "categories": dict(Counter(case.category for case in self.cases if case.category)),
            "thin": [{"dimension": name, "level": level} for name, level in thin_cells(self.cases)],
            **{name: [finding_json(each) for each in found] for name, found in findings.items()},
            "drafts": self.drafts,
            "sheets": self.sheet_names,
            "extra_columns": self.extra_columns,
        }


def finding_json(finding: InputError) -> dict[str, Any]:
    return {"file": str(finding.path), "line": finding.line, "cause": finding.cause}


def audit_cases(path: str | os.PathLike[str], check_kinds: CheckKinds) -> Audit:
    lines, faults, sheets = scan_cases(path, check_kinds)
    return replace(audit_lines(lines, path), faults=faults, sheets=sheets)


def audit_lines(lines: Sequence[CaseLine], path: str | os.PathLike[str]) -> Audit:
    cases = [line.case for line in lines]
    return Audit(cases, [], list(_duplicates(lines, path)), list(_overused(lines, path)))


def full_cell(cases: Sequence[Case]) -> int:
    return HARD_CELL if cases and all(case.is_hard for case in cases) else FULL_CELL


def thin_cells(cases: Sequence[Case]) -> dict[tuple[str, int], int]:
    """The size of each dimension and level that has too few cases for a complete set."""
    counts = Counter((case.dimension, case.level) for case in cases)
    cells = ((dimension, level) for dimension in DIMENSIONS for level in LEVELS)
    size = full_cell(cases)
    return {cell: counts[cell] for cell in cells if counts[cell] < size}


def _duplicates(lines: Iterable[CaseLine], path: str | os.PathLike[str]) -> Iterator[InputError]:
    seen: dict[str, CaseLine] = {}
    for line, case, place in lines:
        first = seen.setdefault(wording(case), CaseLine(line, case, place))
        if first.case is not case:
            cause = f"{case.case_id!r} asks the same as {first.case.case_id!r} on {first.seen_from(place)}"
            yield InputError(cause, place or path, line)


def _overused(lines: Sequence[CaseLine], path: str | os.PathLike[str]) -> Iterator[InputError]:
    places = {each.case.case_id: (each.path or path, each.line) for each in lines}
    for dimension in DIMENSIONS:
        cases = [each.case for each in lines if each.case.dimension == dimension]
        for group in overused_requests(cases):
            share = f"{len(group)} of the {len(cases)} {dimension} cases ({len(group) / len(cases):.1%})"
            cause = f"{share} ask {group[0].request[:80]!r}, but for numbers and names"
            yield InputError(cause, *places[group[0].case_id])
