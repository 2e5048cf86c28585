"""The scores of several models on several benchmarks, their averages, and which gaps are within noise."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from codeeval._scoring.names import benchmark_of, model_of
from codeeval._scoring.results import Results, open_results, results_path
from codeeval._scoring.tally import Tally
from evalbase.comparison.findings import FALSE_ALARMS, differing_settings
from evalbase.errors import InputError
from evalbase.stats.estimates import Estimate, clustered_mean
from evalbase.stats.paired import Pair, Stratum, p_values
from evalbase.stats.pass_at_k import pass_at_k

AVERAGE = "Average"
TABLE_FORMAT = 1

Rank = Literal["best", "within_noise", "worse"]

# These may differ between the models of a column.
_OF_THE_MODEL = ("model", "extract", "problems")


@dataclass(frozen=True, slots=True)
class Run:
    """One model on one benchmark."""

    model: str
    benchmark: str
    results: Results
    scores: Mapping[str, float]
    """By task. Empty if there is no score."""
    estimate: Estimate | None
    why_not: str | None


@dataclass(frozen=True, slots=True)
class Cell:
    estimate: Estimate
    rank: Rank | None
    """Against the highest of its column. None if it is alone there, or shares no task with that."""


@dataclass(frozen=True, slots=True)
class Grid:
    k: int
    runs: Sequence[Run]
    models: Sequence[str]
    columns: Sequence[str]
    cells: Mapping[tuple[str, str], Cell]
    """By model and column."""
    notes: Sequence[str]

    def to_dict(self) -> dict[str, Any]:
        cells = [
            {"model": model, "benchmark": column, **cell.estimate._asdict(), "rank": cell.rank}
            for (model, column), cell in self.cells.items()
        ]
        return {"k": self.k, "cells": cells, "notes": list(self.notes), "table_format": TABLE_FORMAT}


def read_grid(sources: Iterable[str | os.PathLike[str]], k: int) -> Grid:
    """Rows and columns are in the order in which the files name them. A folder stands for the results in it."""
    if k < 1:
        raise InputError(f"--k must be at least 1, not {k}")
    runs: dict[tuple[str, str], Run] = {}
    for run in (_read(file, k) for source in sources for file in _files(Path(source).expanduser())):
        if (first := runs.setdefault((run.model, run.benchmark), run)).results.path != run.results.path:
            raise InputError(
                f"is {run.model} on {run.benchmark}, and so is {first.results.path}; "
                "score one of them with another --model or --benchmark",
                run.results.path,
            )
    models, benchmarks = (list(dict.fromkeys(names)) for names in zip(*runs, strict=True))
    if AVERAGE in benchmarks:
        raise InputError(f"a benchmark cannot be called {AVERAGE}, which is the last column")
    spans = {name: [name] for name in benchmarks} | ({AVERAGE: benchmarks} if len(benchmarks) > 1 else {})
    cells: dict[tuple[str, str], Cell] = {}
    for column, span in spans.items():
        rows = {model: [runs[model, name] for name in span if (model, name) in runs] for model in models}
        whole = {
            model: row for model, row in rows.items() if sum(bool(run.scores) for run in row) == len(span)
        }
        cells |= {(model, column): cell for model, cell in _column(whole).items()}
    return Grid(k, list(runs.values()), models, list(spans), cells, list(_notes(list(runs.values()))))


def _files(path: Path) -> list[Path]:
    if not path.is_dir() or results_path(path).is_file():
        return [path]
    if files := sorted(path.rglob("*_results.jsonl")):
        return files
    raise InputError("holds no file whose name ends in _results.jsonl", path)


def _read(file: Path, k: int) -> Run:
    results, tally = open_results(file), Tally()
    settings = results.settings or {}
    for row in results:
        if _cell_of(row.settings) != _cell_of(settings):
            cause = "joins the results of several models or benchmarks; give each a file of its own"
            raise InputError(cause, results.path)
        tally.add(row.task_id, row.verdict, standing=row.standing)
    estimates, left_out = tally.estimates([k])
    tasks = tally.scored_tasks() if estimates else []
    return Run(
        str(settings.get("model") or model_of(results.path)),
        str(settings.get("benchmark") or (benchmark_of(settings) if settings else _set_of(tally))),
        results,
        {task: pass_at_k(tally.attempts[task], tally.passes[task], k) for task in tasks},
        estimates.get(k),
        left_out.get(k),
    )


def _cell_of(settings: Mapping[str, Any] | None) -> list[Any]:
    return [(settings or {}).get(name) for name in ("model", "benchmark")]


def _set_of(tally: Tally) -> str:
    """Another tool does not record it, but an id such as BigCodeBench/12 names it."""
    family, is_named, _ = next(iter(tally.attempts), "").partition("/")
    return family.lower() if is_named else "unknown set"


def _column(rows: Mapping[str, Sequence[Run]]) -> dict[str, Cell]:
    """Each benchmark weighs the same. A task's id is one cluster, since its translations rise and fall together."""
    estimates = {
        model: row[0].estimate
        if len(row) == 1 and row[0].estimate
        else clustered_mean([list(run.scores.items()) for run in row])
        for model, row in rows.items()
    }
    if len(rows) < 2:
        return {model: Cell(estimate, None) for model, estimate in estimates.items()}
    best = max(estimates, key=lambda model: estimates[model].value)
    # The highest was not chosen beforehand, so any pair might have been the one that is compared.
    pairs = len(rows) * (len(rows) - 1) // 2
    return {
        model: Cell(
            estimate,
            "best" if estimate.value == estimates[best].value else _rank(rows[model], rows[best], pairs),
        )
        for model, estimate in estimates.items()
    }


def _rank(row: Sequence[Run], best: Sequence[Run], pairs: int) -> Rank | None:
    strata = [
        Stratum(
            [
                Pair(task, score, other.scores[task])
                for task, score in run.scores.items()
                if task in other.scores
            ]
        )
        for run, other in zip(row, best, strict=True)
    ]
    if not all(stratum.pairs for stratum in strata):
        return None
    is_behind = (
        sum(sum(pair.candidate - pair.baseline for pair in pairs) / len(pairs) for pairs, _ in strata) > 0
    )
    return "worse" if is_behind and p_values({"": strata})[""] * pairs < FALSE_ALARMS else "within_noise"


def _notes(runs: Sequence[Run]) -> Iterator[str]:
    firsts: dict[str, Run] = {}
    for run in runs:
        where, settings = f"{run.model} on {run.benchmark}", run.results.settings
        if run.why_not:
            yield f"{where} has no score: {run.why_not}."
            continue
        if settings is None:
            yield f"{where} was scored by another tool, which does not say on which set."
        elif isinstance(total := settings.get("problems_total"), int) and len(run.scores) < total:
            yield f"{where} covers {len(run.scores)} of the set's {total} problems."
        first = firsts.setdefault(run.benchmark, run)
        if settings and first.results.settings:
            differing = [name for name, *_ in differing_settings(first.results.settings, settings)]
            if differing := [name for name in differing if name not in _OF_THE_MODEL]:
                yield f"{where} was scored with other settings than {first.model}: {', '.join(differing)}."
