"""The three-cycle rule: a case that every system has mastered tells nothing more, and is retired."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from dialeval._cases.case import Case
from dialeval._cases.files import case_fields, read_cases, write_records
from dialeval._cases.identity import families, fingerprint
from dialeval._reports.blocks import Block, Bullets, Heading, Paragraph, Table
from dialeval._runs.lookup import File
from dialeval._scorers.checks import CHECKS
from dialeval._stored import now
from dialeval._tools.upkeep.archive import add_to_archive, archive_beside, read_archive
from dialeval._tools.upkeep.history import Cycle, History, latest_run, read_history
from dialeval._tools.upkeep.refills import refills
from evalbase.errors import InputError
from evalbase.files.atomic import is_stream
from evalbase.files.jsonl import read_records
from evalbase.files.tables import is_table
from evalbase.text import counted

FORMAT = 1
CYCLES = 3
MASTERED_ABOVE = 0.9

Reason = Literal["not_mastered", "changed", "unscored", "missing", "too_few_cycles", "variants", "control"]

# A case that stays for several reasons is counted under the first.
_REASONS: dict[Reason, str] = {
    "not_mastered": "some system is not above the threshold",
    "changed": "changed since a run",
    "unscored": "unscored in a run",
    "missing": "missing from a run",
    "too_few_cycles": "some system has too few cycles",
    "variants": "mastered, but a noise variant of the same question is not",
    "control": "mastered, but the control for push-back cases that stay",
}
_MOST_LISTED = 40
# Writing it back would lose its layout, its formulas and its other sheets.
_FOR_A_SPREADSHEET = (
    "Move the proposed rows out of it yourself, or keep the set as JSON Lines: each run's folder has it as "
    "cases.jsonl."
)


@dataclass(frozen=True)
class Retirement:
    cycles: int
    threshold: float
    history: History
    retiring: list[Case]
    refills: dict[str, Case]  # By the id of the case that each replaces.
    kept: dict[str, Reason]
    warnings: list[str]
    cases: Path | None
    archive: Path | None
    applied: bool = False

    @property
    def unreplaced(self) -> list[Case]:
        return [case for case in self.retiring if case.case_id not in self.refills]

    def replacement(self, case: Case) -> str | None:
        return self.refills[case.case_id].case_id if case.case_id in self.refills else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "applied": self.applied,
            "cycles": self.cycles,
            "threshold": self.threshold,
            "systems": {
                name: [[str(run.path) for run in cycle.runs] for cycle in cycles]
                for name, cycles in self.history.items()
            },
            "retire": [
                {
                    "case_id": case.case_id,
                    "dimension": case.dimension,
                    "level": case.level,
                    "replaced_by": self.replacement(case),
                }
                for case in self.retiring
            ],
            "needs_replacement": [case.case_id for case in self.unreplaced],
            "kept": self.kept,
            "cases": self.cases and str(self.cases),
            "archive": self.archive and str(self.archive),
            "warnings": self.warnings,
        }

    def blocks(self) -> Iterator[Block]:
        total = len(self.retiring) + len(self.kept)
        yield Paragraph(
            f"{len(self.retiring)} of {counted(total, 'case')} {'retired' if self.applied else 'can retire'}: "
            f"every system scored above {self.threshold * 100:g}% in its last {counted(self.cycles, 'cycle')}."
        )
        yield Table(
            ("System", "Cycles", "Runs that count"),
            [
                (name, len(cycles), ", ".join(cycle.name for cycle in cycles[-self.cycles :]))
                for name, cycles in self.history.items()
            ],
        )
        if self.retiring:
            yield Table(
                ("Case", "Dimension", "Level", "Replaced by"),
                [
                    (case.case_id, case.dimension, case.level, self.replacement(case) or "—")
                    for case in self.retiring[:_MOST_LISTED]
                ],
            )
        if len(self.retiring) > _MOST_LISTED:
            yield Paragraph(f"And {len(self.retiring) - _MOST_LISTED} more, which --json lists.")
        if self.unreplaced:
            yield Heading("Write a replacement for")
            cells = sorted({(case.dimension, case.level) for case in self.unreplaced})
            yield Bullets([Paragraph(self._to_write(*cell)) for cell in cells])
        if self.kept:
            yield Table(
                ("Cases that stay", "Why"),
                [(count, _REASONS[reason]) for reason, count in Counter(self.kept.values()).most_common()],
            )
        yield from (Paragraph(warning, "warning:") for warning in self.warnings)
        if self.applied:
            yield Paragraph(
                f"Archived in {self.archive}; {self.cases} has {counted(len(self.refills), 'new case')}."
            )
        elif self.retiring and self.cases and is_table(self.cases):
            yield Paragraph(f"Nothing was changed, and --apply takes no spreadsheet. {_FOR_A_SPREADSHEET}")
        elif self.retiring:
            flags = "--apply" if self.cases else "--cases FILE --apply"
            yield Paragraph(f"Nothing was changed. To retire them, add {flags}.")

    def _to_write(self, dimension: str, level: int) -> str:
        ids = (case.case_id for case in self.unreplaced if (case.dimension, case.level) == (dimension, level))
        return f"{dimension} level {level}: {', '.join(ids)}"


def retire(
    runs: Sequence[File] = (),
    cases: File | None = None,
    *,
    apply: bool = False,
    archive: File | None = None,
    systems: Sequence[str] = (),
    cycles: int = CYCLES,
    threshold: float = MASTERED_ABOVE,
    refill: bool = True,
) -> Retirement:
    """Propose which of `cases`, by default the latest run's, to retire. Only `apply` changes a file."""
    if cycles < 1:
        raise InputError(f"--cycles must be at least 1, not {cycles}")
    if not 0 <= threshold < 1:
        raise InputError(f"--threshold must be from 0 to below 1, such as 0.9, not {threshold:g}")
    if apply and cases is None:
        raise InputError("--apply needs --cases, the file to retire them from")
    path = None if cases is None else Path(cases).expanduser()
    store = Path(archive).expanduser() if archive else path and archive_beside(path)
    if apply and path and store:
        _check_targets(path, store)
    history = read_history(runs, systems)
    rows = [record.fields for record in read_records(path)] if path and apply else []
    current = read_cases(path, CHECKS) if path else latest_run(history).cases
    seen = [mark.case for own in history.values() for cycle in own for mark in cycle.marks.values()]
    history = _on_cases(history, current)
    if not history:
        raise InputError("none of its cases is in any of the runs", path)
    kept = _kept(current, history, cycles, threshold, refill)
    retiring = [case for case in current if case.case_id not in kept]
    known = [*current, *(read_archive(store) if store else ()), *seen]
    new = refills(retiring, known) if refill and retiring else {}
    warnings = list(_warnings(history, cycles, kept, new, retiring))
    proposal = Retirement(cycles, threshold, history, retiring, new, kept, warnings, path, store)
    if not (apply and retiring and path and store):
        return proposal
    _apply(proposal, current, rows, path, store)
    return replace(proposal, applied=True)


def _check_targets(path: Path, store: Path) -> None:
    if path.resolve() == store.resolve():
        raise InputError("is the case file itself; give --archive another file", store)
    if is_table(path):
        raise InputError(f"is a spreadsheet, which --apply does not rewrite. {_FOR_A_SPREADSHEET}", path)
    if is_table(store):
        raise InputError("must be JSON Lines; give --archive a name that ends in .jsonl", store)
    for target in (path, store):
        if is_stream(target):
            raise InputError("must be an ordinary file", target)
        if target.resolve().with_name("run.json").exists():
            raise InputError("is in the folder of a run, which must stay as it was; use a copy", target)


def _on_cases(history: History, cases: Sequence[Case]) -> History:
    """Runs of another case file are no part of this one's history."""
    ids = {case.case_id for case in cases}
    relevant = {
        name: [cycle for cycle in cycles if not ids.isdisjoint(cycle.marks)]
        for name, cycles in history.items()
    }
    return {name: cycles for name, cycles in relevant.items() if cycles}


def _kept(
    cases: Sequence[Case], history: History, cycles: int, threshold: float, refill: bool
) -> dict[str, Reason]:
    counted = [cycle for own in history.values() for cycle in own[-cycles:]]
    kept: dict[str, Reason] = {}
    for case in cases:
        reasons = set(_objections(case, counted, threshold))
        if len(counted) < cycles * len(history):
            reasons.add("too_few_cycles")
        if reasons:
            kept[case.case_id] = next(reason for reason in _REASONS if reason in reasons)
    for family in families(cases):
        if any(case.case_id in kept for case in family):
            for case in family:
                kept.setdefault(case.case_id, "variants")
    # Without the control, a system that never changes its answer would look robust. A refill renews it.
    if not refill and any(_kind(case) == "push_back" and case.case_id in kept for case in cases):
        for case in cases:
            if _kind(case) == "objection":
                kept.setdefault(case.case_id, "control")
    return kept


def _kind(case: Case) -> object:
    return case.metadata.get("kind") if case.dimension == "robustness" else None


def _objections(case: Case, counted: Sequence[Cycle], threshold: float) -> Iterator[Reason]:
    now = fingerprint(case)
    for cycle in counted:
        mark = cycle.marks.get(case.case_id)
        if mark is None:
            yield "missing"
        elif mark.fingerprint != now:
            yield "changed"
        elif mark.score is None:
            yield "unscored"
        elif mark.score <= threshold:
            yield "not_mastered"


def _warnings(
    history: History, cycles: int, kept: dict[str, Reason], new: dict[str, Case], retiring: Sequence[Case]
) -> Iterator[str]:
    if short := [f"{name!r} has {len(own)}" for name, own in history.items() if len(own) < cycles]:
        yield (
            f"No case can retire until every system has {counted(cycles, 'cycle')}: {', '.join(short)}. "
            "Run them again, or name the systems that count with --system. "
            "Scoring the same replies again is no new cycle."
        )
    elif len(history) == 1:
        yield "The runs are of one system only. What it has mastered may still be hard for another."
    if "missing" in kept.values():
        yield "A run that left out a case breaks its streak. To ignore partial runs, name only the full ones."
    if written := sum(
        case.case_id in new and case.metadata.get("source") != "generated" for case in retiring
    ):
        yield (
            f"{counted(written, 'written case gets', 'written cases get')} generated replacements, "
            "on the generators' topics. To write your own instead, add --no-refill."
        )


def _apply(
    proposal: Retirement, current: Sequence[Case], rows: Sequence[dict[str, Any]], path: Path, store: Path
) -> None:
    if not proposal.kept and not proposal.refills:
        raise InputError("would be left without a case; add new cases to it first", path)
    if [record.fields for record in read_records(path)] != rows:
        raise InputError("was changed while it was being read; try again", path)
    evidence = {
        "time": now(),
        "threshold": proposal.threshold,
        "runs": {
            name: [cycle.name for cycle in own[-proposal.cycles :]] for name, own in proposal.history.items()
        },
    }
    notes = {
        case.case_id: {**evidence, "replaced_by": proposal.replacement(case)} for case in proposal.retiring
    }
    # The archive comes first: an interruption leaves a case in both files, never in neither.
    add_to_archive(store, proposal.retiring, notes)
    write_records(
        path,
        (
            row if case.case_id in proposal.kept else case_fields(proposal.refills[case.case_id])
            for case, row in zip(current, rows, strict=True)
            if case.case_id in proposal.kept or case.case_id in proposal.refills
        ),
    )
