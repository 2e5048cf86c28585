"""Fewer cases that rank systems as all of them do, and a test of that on systems kept out of the choice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from dialeval._cases.identity import families
from dialeval._tools.upkeep.score_table import Pair, ScoreTable

# Two to test on, and four to choose by.
LEAST_SYSTEMS = 6

_SHARES = (0.25, 0.5, 0.75)
_MOST_TRIALS = 60
_RANDOM_SETS = 5


@dataclass(frozen=True)
class RankAgreement:
    """Of the pairs of systems that the full set puts in an order, how many the smaller set orders alike."""

    pairs: int
    kept: int
    clear_pairs: int
    clear_kept: int


@dataclass(frozen=True)
class SmallerSet:
    table: ScoreTable
    fitted: RankAgreement  # On the systems that it was chosen by, so it is optimistic.
    held_out: RankAgreement
    random_kept: float  # What `held_out.kept` is for random sets of the same size, on average.
    mean_error: float  # Of a held-out system's overall score.


def smaller_set(table: ScoreTable, size: int | None) -> SmallerSet:
    """The whole choice, its size included, is made again without each pair of systems that tests it."""
    chosen = table.of_cases(_choice(table, size, table.clear_pairs))
    rng, rows = Random(0), range(len(table.systems))
    pairs = table.ordered_pairs
    trials = rng.sample(pairs, min(len(pairs), _MOST_TRIALS))
    kept, errors, random_kept = set(), [], 0
    for pair in trials:
        others = [row for row in rows if row not in pair]
        clear = [
            (others.index(high), others.index(low))
            for high, low in table.clear_pairs
            if high in others and low in others
        ]
        columns = _choice(table.of_systems(others), size, clear)
        trial = table.of_cases(columns)
        kept.update(_kept(trial, [pair]))
        errors += [abs(trial.overall[row] - table.overall[row]) for row in pair]
        for _ in range(_RANDOM_SETS):
            random_kept += len(_kept(table.of_cases(_drawn(table, trial, rng)), [pair]))
    return SmallerSet(
        chosen,
        _agreement(table, pairs, set(_kept(chosen, pairs))),
        _agreement(table, trials, kept),
        random_kept / _RANDOM_SETS,
        float(np.mean(errors)),
    )


def _agreement(table: ScoreTable, pairs: Sequence[Pair], kept: set[Pair]) -> RankAgreement:
    clear = set(table.clear_pairs).intersection(pairs)
    return RankAgreement(len(pairs), len(kept), len(clear), len(clear & kept))


def _kept(table: ScoreTable, pairs: Sequence[Pair]) -> list[Pair]:
    return [(high, low) for high, low in pairs if table.overall[high] > table.overall[low]]


def _drawn(table: ScoreTable, like: ScoreTable, rng: Random) -> list[int]:
    return [pick for name, own in like.columns.items() for pick in rng.sample(table.columns[name], len(own))]


def _choice(table: ScoreTable, size: int | None, clear: Sequence[Pair]) -> list[int]:
    """Without a size, the least of the usual shares that keeps the order of every clear pair."""
    sizes = [size] if size else [round(share * len(table.cases)) for share in _SHARES]
    for tried in sizes:
        columns = _columns(table, tried)
        if len(_kept(table.of_cases(columns), clear)) == len(clear):
            break
    return columns


def _columns(table: ScoreTable, size: int) -> list[int]:
    """Every dimension and level keeps its share of the set, and at least one case."""
    cells: dict[tuple[str, int], list[list[int]]] = {}
    place = {case.case_id: column for column, case in enumerate(table.cases)}
    for family in families(table.cases):
        for cell in dict.fromkeys((case.dimension, case.level) for case in family):
            own = [place[case.case_id] for case in family if (case.dimension, case.level) == cell]
            cells.setdefault(cell, []).append(own)
    chosen: list[int] = []
    left = len(table.cases)
    # The cells with the largest families go first, so that the others can make up for their rounding.
    for units in sorted(cells.values(), key=lambda units: -max(map(len, units))):
        count = sum(map(len, units))
        chosen += _typical(table, units, max(1, round((size - len(chosen)) * count / left)))
        left -= count
    return sorted(chosen)


def _typical(table: ScoreTable, units: list[list[int]], quota: int) -> Iterator[int]:
    """Each pick is the one that brings the systems' means on the picks closest to their means on all."""
    units = Random(0).sample(units, len(units))  # Ties must not all go to the head of the file.
    sums = np.array([table.scores[:, unit].sum(axis=1) for unit in units])
    sizes = np.array([len(unit) for unit in units])
    target = sums.sum(axis=0) / sizes.sum()
    free = np.ones(len(units), dtype=bool)
    total, count = np.zeros_like(target), 0
    while count < quota and free.any():
        errors = (((total + sums) / (count + sizes)[:, None] - target) ** 2).sum(axis=1)
        pick = int(np.argmin(np.where(free, errors.round(12), np.inf)))
        free[pick] = False
        total, count = total + sums[pick], count + len(units[pick])
        yield from units[pick]
