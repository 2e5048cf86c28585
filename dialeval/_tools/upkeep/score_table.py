"""Every system's score on every case that all of them have a score for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from dialeval._cases.case import Case
from dialeval._cases.dimensions import DIMENSIONS
from dialeval._tools.upkeep.history import History
from evalbase.stats import paired as _paired
from evalbase.text import counted

Figures = NDArray[np.float64]
Pair = tuple[int, int]


@dataclass(frozen=True)
class ScoreTable:
    systems: Sequence[str]
    cases: Sequence[Case]
    scores: Figures  # A row for each system, a column for each case.
    weights: Mapping[str, float]

    @cached_property
    def columns(self) -> dict[str, list[int]]:
        """The cases of each dimension that has any."""
        found = {
            name: [column for column, case in enumerate(self.cases) if case.dimension == name]
            for name in DIMENSIONS
        }
        return {name: columns for name, columns in found.items() if columns}

    @cached_property
    def shares(self) -> Figures:
        """What each case weighs in the overall score."""
        shares = np.array(
            [self.weights[case.dimension] / len(self.columns[case.dimension]) for case in self.cases]
        )
        return np.asarray(shares / shares.sum())

    @cached_property
    def overall(self) -> Figures:
        return np.round(self.scores @ self.shares, 10)

    @cached_property
    def distinct(self) -> ScoreTable:
        """Systems with the same score on every case are one piece of evidence."""
        return self.of_systems(sorted(np.unique(self.scores, axis=0, return_index=True)[1].tolist()))

    def of_cases(self, columns: Sequence[int]) -> ScoreTable:
        cases = [self.cases[column] for column in columns]
        return ScoreTable(self.systems, cases, self.scores[:, list(columns)], self.weights)

    def of_systems(self, rows: Sequence[int]) -> ScoreTable:
        return ScoreTable(
            [self.systems[row] for row in rows], self.cases, self.scores[list(rows)], self.weights
        )

    def of_dimension(self, name: str) -> ScoreTable:
        part = self.of_cases(self.columns[name])
        return ScoreTable(part.systems, part.cases, part.scores, {name: 1})

    @cached_property
    def ordered_pairs(self) -> list[Pair]:
        """Each pair of systems whose overall scores differ, the better one first."""
        order = [int(row) for row in np.argsort(-self.overall, kind="stable")]
        return [(high, low) for high, low in combinations(order, 2) if self.overall[high] > self.overall[low]]

    @cached_property
    def clear_pairs(self) -> list[Pair]:
        """The ordered pairs whose difference exceeds noise."""
        return [pair for pair in self.ordered_pairs if self._exceeds_noise(*pair)]

    def _exceeds_noise(self, high: int, low: int) -> bool:
        clusters = (case.cluster for case in self.cases)
        pairs = list(map(_paired.Pair, clusters, self.scores[low].tolist(), self.scores[high].tolist()))
        strata = [
            _paired.Stratum([pairs[column] for column in columns], self.weights[name])
            for name, columns in self.columns.items()
            if self.weights[name]
        ]
        return _paired.paired_difference(strata).low > 0


def tabulate(history: History, weights: Mapping[str, float]) -> tuple[ScoreTable, list[str]]:
    """From each system's latest score on each case. Also gives warnings of what had to be left out."""
    cases: dict[str, Case] = {}
    scores: dict[str, dict[str, float]] = {name: {} for name in history}
    for name, cycles in history.items():
        # A later run that an outage cut short takes no score away.
        for mark in (mark for cycle in cycles for mark in cycle.marks.values() if mark.case.dimension):
            cases.setdefault(mark.fingerprint, mark.case)
            if mark.score is not None:
                scores[name][mark.fingerprint] = mark.score
    counts = Counter(key for own in scores.values() for key in own)
    usual = {key for key, count in counts.items() if 2 * count > len(scores)}
    # One short run must not shrink the table for all.
    systems = [name for name, own in scores.items() if 2 * len(usual.intersection(own)) >= len(usual)]
    shared = [key for key in cases if systems and all(key in scores[name] for name in systems)]
    figures = np.array([[scores[name][key] for key in shared] for name in systems], dtype=float)
    table = ScoreTable(systems, [cases[key] for key in shared], figures, weights)
    return table, list(_warnings(table, history, list(cases.values())))


def _warnings(table: ScoreTable, history: History, cases: Sequence[Case]) -> Iterator[str]:
    if short := [repr(name) for name in history if name not in table.systems]:
        yield f"Left out, with scores on less than half of the usual cases: {', '.join(short)}."
    marks = (mark for cycles in history.values() for cycle in cycles for mark in cycle.marks.values())
    if own := {mark.case.case_id for mark in marks if not mark.case.dimension}:
        yield f"Left out, since they have no dimension: {counted(len(own), 'case')}."
    if repeated := [repr(name) for name in table.systems if len(history[name]) > 1]:
        yield (
            f"Only the latest score on each case counts for {', '.join(repeated)}. "
            "If the runs are of different versions, add --each-run."
        )
    ids = {case.case_id for case in cases}
    if lost := len(ids) - len(table.cases):
        yield (
            f"{lost} of {len(ids)} cases {'is' if lost == 1 else 'are'} left out, since some system has no "
            "score on them, or on another version of them. The scores here therefore differ from those in the reports."
        )
    if gone := [
        name for name in DIMENSIONS if name not in table.columns and any(c.dimension == name for c in cases)
    ]:
        yield f"No case is left of: {', '.join(gone)}."
