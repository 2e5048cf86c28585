"""A question over a table, apart from its wording, and its answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

PERIODS = 4
# How near the average no figure may be, as a share of it, so that rounding the average changes nothing.
_CLEAR_OF_AVERAGE = 0.02

Field = Literal["category", "year", "first", "second", "linked", "figure"]
Test = Literal["is", "is_not", "between", "above", "below", "above_average", "below_average"]
Ask = Literal["set", "ranking", "count", "total", "lookup"]


@dataclass(frozen=True)
class DataRow:
    """One row, joined with the second table."""

    category: int
    year: int
    first: int
    second: int
    flow: tuple[int, ...]
    link: int
    linked: int
    rate: int


@dataclass(frozen=True)
class Condition:
    field: Field
    test: Test
    bounds: tuple[int, ...] = ()

    @property
    def kind(self) -> str:
        if not self.bounds:
            return "average"
        return {"category": "filter", "year": "time_range"}.get(self.field, "threshold")

    def holds(self, values: Sequence[int]) -> list[bool]:
        bound = self.bounds[0] if self.bounds else sum(values) / len(values)
        if self.test == "between":
            return [bound < value < self.bounds[1] for value in values]
        if self.test in ("is", "is_not"):
            return [(value == bound) == (self.test == "is") for value in values]
        return [value > bound if self.test.startswith("above") else value < bound for value in values]

    def borderline(self, values: Sequence[int]) -> int:
        if self.bounds:
            return 0 if self.field == "category" else sum(value in self.bounds for value in values)
        average = sum(values) / len(values)
        return sum(abs(value - average) <= max(1, average * _CLEAR_OF_AVERAGE) for value in values)


@dataclass(frozen=True)
class Query:
    """A row's *figure* is its flow summed over `span`, times its rate where the query is `joined`."""

    ask: Ask
    span: range
    joined: bool
    conditions: tuple[Condition, ...] = ()
    order: Literal["descending", "ascending"] | None = None
    top: int | None = None

    def figure(self, record: DataRow) -> int:
        return sum(record.flow[self.span.start : self.span.stop]) * (record.rate if self.joined else 1)

    def column(self, field: Field, records: Sequence[DataRow]) -> list[int]:
        return [self.figure(each) if field == "figure" else getattr(each, field) for each in records]

    def rows(self, records: Sequence[DataRow]) -> list[int]:
        marks = [each.holds(self.column(each.field, records)) for each in self.conditions]
        kept = [row for row in range(len(records)) if all(mark[row] for mark in marks)]
        if self.order:
            kept.sort(key=lambda row: self.figure(records[row]), reverse=self.order == "descending")
        return kept[: self.top]

    def answer(self, records: Sequence[DataRow]) -> int | list[int]:
        """A number, or the indexes of rows."""
        rows = self.rows(records)
        if self.ask in ("set", "ranking"):
            return rows
        return len(rows) if self.ask == "count" else sum(self.figure(records[row]) for row in rows)

    def relaxed(self) -> Iterator[tuple[str, Query]]:
        """The kind of each constraint, with the query that lacks it."""
        for each in self.conditions:
            others = tuple(other for other in self.conditions if other is not each)
            yield each.kind, replace(self, conditions=others)
        if len(self.span) > 1:
            yield "time_range", replace(self, span=range(PERIODS))
        if self.order:
            yield "ordering", replace(self, order=None)
        if self.top:
            yield "top_n", replace(self, top=None)

    def faults(self, records: Sequence[DataRow]) -> int:
        """How far the table is from giving one clear answer that needs every constraint."""
        answer, found = self.answer(records), len(self.rows(records))
        least, most = (1, 1) if self.ask == "lookup" else (self.top or 2, 5)
        return (
            2 * max(least - found, found - most, 0)
            + len(records)
            - len(set(self.column("figure", records)))
            + sum(each.borderline(self.column(each.field, records)) for each in self.conditions)
            + sum(looser.answer(records) == answer for _, looser in self.relaxed())
            + (self.joined and replace(self, joined=False).answer(records) == answer)
        )
