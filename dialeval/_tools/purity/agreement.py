"""How many cases have their label confirmed by two blind reviews."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from dialeval._cases.audit import finding_json
from dialeval._cases.case import Case
from dialeval._cases.dimensions import DIMENSIONS
from dialeval._reports.gate import Gate
from dialeval._tools.purity.sheet import read_sheet
from evalbase.errors import InputError

TARGET = 0.95

_UNREVIEWED_SHOWN = 10


class Reviewed(NamedTuple):
    case_id: str
    label: str
    reviews: tuple[str | None, str | None]

    @property
    def passed(self) -> bool:
        return self.reviews == (self.label, self.label)

    @property
    def failed(self) -> bool:
        """One review that disagrees fails the case, even if the other is missing."""
        return any(review not in (None, self.label) for review in self.reviews)


@dataclass(frozen=True)
class ReviewAgreement:
    cases: Sequence[Reviewed]
    stale: Sequence[InputError] = ()

    @property
    def passed(self) -> int:
        return sum(case.passed for case in self.cases)

    @property
    def disagreeing(self) -> list[Reviewed]:
        return [case for case in self.cases if case.failed]

    @property
    def unreviewed(self) -> list[str]:
        return [case.case_id for case in self.cases if not (case.passed or case.failed)]

    @property
    def reviewed(self) -> int:
        return self.passed + len(self.disagreeing)

    @property
    def pass_rate(self) -> float | None:
        return self.passed / self.reviewed if self.reviewed else None

    @property
    def coverage(self) -> float:
        return self.reviewed / len(self.cases) if self.cases else 0.0

    @property
    def meets_target(self) -> bool:
        return not any(self.failures(Gate({"overall": TARGET})))

    def of(self, dimension: str) -> ReviewAgreement:
        return ReviewAgreement([case for case in self.cases if case.label == dimension])

    def failures(self, gate: Gate) -> Iterator[str]:
        parts = {"overall": self, **{name: self.of(name) for name in DIMENSIONS}}
        return gate.failures({name: (own.pass_rate, own.coverage) for name, own in parts.items()}, "reviewed")

    def lines(self) -> Iterator[str]:
        if self.pass_rate is None:
            yield "reviews: no case has two"
        else:
            verdict = "meets" if self.pass_rate >= TARGET else "is below"
            scope = f", on the {self.coverage:.1%} of the cases that are reviewed" if self.unreviewed else ""
            yield f"reviews: {self._rate()}, which {verdict} the {TARGET:.0%} needed{scope}"
        yield from (f"  {name:18}{part._rate()}" for name in DIMENSIONS if (part := self.of(name)).reviewed)
        for case_id, label, reviews in self.disagreeing:
            said = " and ".join(review or "nothing" for review in reviews)
            yield f"disagreement: {case_id!r} is labelled {label}; the reviews say {said}"
        if missing := self.unreviewed:
            hidden = len(missing) - _UNREVIEWED_SHOWN
            more = f" and {hidden} more (see --json)" if hidden > 0 else ""
            yield f"unreviewed: {', '.join(missing[:_UNREVIEWED_SHOWN])}{more}"
        yield from (f"stale: {answer}" for answer in self.stale)

    def to_dict(self) -> dict[str, Any]:
        return self._figures() | {
            "target": TARGET,
            "meets_target": self.meets_target,
            "dimensions": {name: self.of(name)._figures() for name in DIMENSIONS},
            "disagreeing": [case._asdict() for case in self.disagreeing],
            "unreviewed": self.unreviewed,
            "stale": [finding_json(answer) for answer in self.stale],
        }

    def _figures(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("pass_rate", "passed", "reviewed", "coverage")}

    def _rate(self) -> str:
        # Rounding down keeps 94.96% from reading as the 95% that it misses.
        return f"{self.passed} of {self.reviewed} pass ({1000 * self.passed // self.reviewed / 10}%)"


def merge_reviews(
    cases: Sequence[Case], first: Mapping[str, str], second: Mapping[str, str]
) -> ReviewAgreement:
    """Each review gives dimensions by case id."""
    return ReviewAgreement(
        [
            Reviewed(case.case_id, case.dimension, (first.get(case.case_id), second.get(case.case_id)))
            for case in cases
            if case.dimension
        ]
    )


def merge_sheets(
    cases: Sequence[Case], sheets: tuple[Path, Path], case_file: Path | None = None
) -> ReviewAgreement:
    (first, first_stale), (second, second_stale) = (read_sheet(sheet, cases) for sheet in sheets)
    files = [path.expanduser() for path in (*sheets, case_file) if path]
    for one, other in combinations(files, 2):
        if os.path.samefile(one, other):
            raise InputError("is given twice; the cases and the two reviews must be three files", other)
    return replace(merge_reviews(cases, first, second), stale=[*first_stale, *second_stale])
