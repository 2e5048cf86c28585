"""Compares results files, task by task."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codeeval._scoring.results import open_results, results_path
from codeeval._scoring.standing import Fault
from codeeval._scoring.tally import Tally
from evalbase.comparison.findings import (
    Change,
    Comparison,
    Measure,
    differences_of,
    differing_settings,
    largest_first,
)
from evalbase.errors import InputError
from evalbase.stats.paired import Pair, Stratum
from evalbase.stats.pass_at_k import DEFAULT_KS, Ks, parse_ks, pass_at_k

LEFT_OUT = {
    "only_in_baseline": "only the baseline has samples for them",
    "only_in_candidate": "only the candidate has samples for them",
    "harness_error": "the harness failed on them, which says nothing of either side",
    "unrunnable": "their reference solutions failed where they were scored, which is that machine's fault",
    "set_aside": "they cannot judge a sample, and were set aside",
}
FIXED_RULE = "(These count a problem whose pass rate moved by 50 points or more, or from or to none.)"

# A task whose share of passing samples moves this far is fixed or broken, even if some pass on both sides.
_LARGE_MOVE = 0.5
# Problems are held against each other one by one, so a set may be moved or may grow. Models are meant to differ.
_DESCRIBE_PROBLEMS = ("problems", "problems_sha256", "problems_total", "benchmark", "model")


@dataclass(frozen=True, slots=True)
class _Side:
    path: Path
    tally: Tally
    settings: Mapping[str, Any] | None
    is_mixed: bool
    fingerprints: Mapping[str, set[str]]
    """Those that a task's rows state. A file that was joined from several may have more than one."""

    def score(self, task: str, k: int, *, base: bool = False) -> float:
        passes = self.tally.base_passes if base else self.tally.passes
        return pass_at_k(self.tally.attempts[task], passes[task], k)


def compare(
    baseline: str | os.PathLike[str],
    *candidates: str | os.PathLike[str],
    k: Ks | None = None,
) -> list[Comparison]:
    """Hold each candidate against the baseline. Each is a results file, or samples that have been scored.

    By default `k` is those of 1, 10 and 100 that both sides have the samples for. Nothing is run.
    """
    if not candidates:
        raise InputError("a comparison needs a baseline and at least one candidate")
    ks, old = None if k is None else parse_ks(k), _read(baseline)
    return [_compare(old, _read(candidate), ks, len(candidates)) for candidate in candidates]


def parse_measure(typed: str) -> str:
    match = re.fullmatch(r"(base_)?pass@[1-9][0-9]*", typed.lower())
    if match is None:
        raise ValueError(f"must name a score such as pass@10 or base_pass@1, not {typed!r}")
    return match[0]


def _read(source: str | os.PathLike[str]) -> _Side:
    results, tally, is_mixed = open_results(source), Tally(), False
    fingerprints: dict[str, set[str]] = {}
    for row in results:
        tally.add(row.task_id, row.verdict, standing=row.standing)
        is_mixed |= row.settings != results.settings
        if row.fingerprint:
            fingerprints.setdefault(row.task_id, set()).add(row.fingerprint)
    return _Side(results.path, tally, results.settings, is_mixed, fingerprints)


def _compare(old: _Side, new: _Side, asked: list[int] | None, candidates: int) -> Comparison:
    tasks = old.tally.attempts | new.tally.attempts
    reasons = {task: _reason_to_leave_out(task, old.tally, new.tally) for task in tasks}
    shared = [task for task, reason in reasons.items() if reason is None]
    if not shared:
        ours, theirs = (next(iter(side.tally.attempts)) for side in (new, old))
        why = f"its ids look like {ours!r}, and those like {theirs!r}"
        if "harness_error" in reasons.values():
            why = "the harness failed on all that they share"
        elif old.tally.attempts.keys() & new.tally.attempts.keys():
            why = "none that they share could judge a sample"
        raise InputError(f"has no scored task in common with {old.path}: {why}", new.path)
    ks, notes = _usable_ks(old, new, shared, asked)
    # A problem that could judge neither side hides nothing of the candidate, so it costs no coverage.
    excused = sum(
        reasons[task] != "harness_error" for task in old.tally.standings if task in new.tally.standings
    )
    has_base = all(task in side.tally.base_passes for side in (old, new) for task in shared)
    measures = {
        f"{'base_' * base}pass@{k}": Measure(
            [
                Stratum(
                    [
                        Pair(task, old.score(task, k, base=base), new.score(task, k, base=base))
                        for task in shared
                    ]
                )
            ],
            len(shared) / (len(tasks) - excused),
        )
        for base in ((False, True) if has_base else (False,))
        for k in ks
    }
    changes = [Change(task, old.score(task, 1), new.score(task, 1)) for task in shared]
    changed = tuple(task for task in shared if _is_another_problem(task, old, new))
    return Comparison(
        baseline=str(old.path),
        candidate=str(new.path),
        differences=differences_of(measures, candidates),
        fixed=largest_first(change for change in changes if _is_fixed(change.id, old, new)),
        broke=largest_first(change for change in changes if _is_fixed(change.id, new, old)),
        left_out=dict(Counter(filter(None, reasons.values()))),
        warnings=(*_warnings(old, new, len(shared), len(changed)), *notes),
        changed_problems=changed,
    )


def _reason_to_leave_out(task: str, old: Tally, new: Tally) -> str | None:
    if task not in new.attempts:
        return "only_in_baseline"
    if task not in old.attempts:
        return "only_in_candidate"
    # The whole task goes: dropping only those samples could raise its score.
    if task in old.harness_errors or task in new.harness_errors:
        return "harness_error"
    standing = old.standings.get(task) or new.standings.get(task)
    if standing is None:
        return None
    return "unrunnable" if standing.fault is Fault.UNRUNNABLE else "set_aside"


def _is_another_problem(task: str, old: _Side, new: _Side) -> bool:
    stated = {fingerprint for side in (old, new) for fingerprint in side.fingerprints.get(task, ())}
    # human-eval's rows state none, but it cannot have run EvalPlus's suites.
    return len(stated) > 1 or (task in old.tally.base_passes) != (task in new.tally.base_passes)


def _usable_ks(
    old: _Side, new: _Side, shared: Sequence[str], asked: list[int] | None
) -> tuple[list[int], list[str]]:
    """And why each of the others that were asked for is left out."""
    fewest, path, task = min(
        (side.tally.attempts[task], side.path, task) for side in (old, new) for task in shared
    )
    # A k that only one side has the samples for would be missed; one that neither has would not.
    most = max(min(side.tally.attempts[name] for name in shared) for side in (old, new))
    notes = [
        f"pass@{k} is left out: it needs {k} samples of every problem, and {task} has {fewest} in {path}"
        for k in asked or [k for k in DEFAULT_KS if k <= most]
        if k > fewest
    ]
    ks = [k for k in asked or DEFAULT_KS if k <= fewest]
    if not ks:
        raise InputError(f"{notes[0]}; choose a lower --k")
    return ks, notes


def _is_fixed(task: str, old: _Side, new: _Side) -> bool:
    before, after = old.score(task, 1), new.score(task, 1)
    # More samples find a rare pass with no change in the model.
    is_first_pass = before == 0 < after and new.tally.attempts[task] <= old.tally.attempts[task]
    return is_first_pass or round(after - before, 10) >= _LARGE_MOVE


def _warnings(old: _Side, new: _Side, shared: int, changed: int) -> Iterator[str]:
    if changed:
        names = " and ".join(str((side.settings or {}).get("problems", "unknown")) for side in (old, new))
        yield (
            f"{changed} of the {shared} problems have other tests, prompts or references on the two sides "
            f"({names}), so a difference may come from the problems and not from the samples"
        )
    if old.path.samefile(new.path):
        yield "the baseline and the candidate are the same file"
    for side in (old, new):
        if side.is_mixed:
            yield f"the rows of {side.path} were not all scored with the same settings"
        if side.settings is None:
            yield f"{side.path} does not say how it was scored, so the settings may differ"
        if (newer := results_path(side.path)).is_file() and newer not in (old.path, new.path):
            yield f"the verdicts in {side.path} itself are used, not those in {newer}"
    total = (old.settings or new.settings or {}).get("problems_total")
    if isinstance(total, int) and shared < total:
        yield f"this compares {shared} of the set's {total} problems"
    if old.settings is None or new.settings is None:
        return
    for name, before, after in differing_settings(old.settings, new.settings):
        if name not in _DESCRIBE_PROBLEMS:
            yield f"the settings differ: {name} is {before} in the baseline and {after} in the candidate"
