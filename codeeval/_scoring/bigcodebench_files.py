"""The two files in which the bigcodebench package keeps a run: `X_eval_results.json` and `X_pass_at_k.json`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from codeeval._grading.verdict import Verdict, cause_of
from codeeval._scoring.score import Score
from codeeval._scoring.standing import Standing
from evalbase.files.atomic import replacing
from evalbase.files.jsonl import Record
from problems.formats import bigcodebench
from problems.problem import Problem
from sandbox.outcome import Status

_SCORES = "pass_at_k.json"
# Each entry that we write also holds our whole row, so that nothing is lost on reading it back.
_OUR_ROW = "codeeval"


class EvalResults:
    """Add every sample, then write."""

    format_name, ending = bigcodebench.FORMAT.name, "eval_results.json"

    def __init__(self, output: Path) -> None:
        self._output = output
        self._entries: dict[str, list[dict[str, Any]]] = {}

    def add(
        self, problem: Problem, program: str, verdict: Verdict, row: Mapping[str, Any], _: Standing | None
    ) -> None:
        self._entries.setdefault(problem.task_id, []).append(_entry(problem.task_id, program, verdict, row))

    def write(self, score: Score) -> None:
        scores = self._output.with_name(self._output.name.removesuffix(self.ending) + _SCORES)
        # An earlier run's score must not stand beside these results.
        scores.unlink(missing_ok=True)
        _write(self._output, {"date": f"{datetime.now():%Y-%m-%d %H:%M}", "eval": self._entries})
        if not score.withheld:
            _write(scores, _scores(score))


def _entry(task_id: str, program: str, verdict: Verdict, row: Mapping[str, Any]) -> dict[str, Any]:
    # A harness error keeps its name, which their tools count as no pass and nobody can take for a wrong answer.
    named = {
        Status.PASSED: "pass",
        Status.TIMEOUT: "timeout",
        Status.HARNESS_ERROR: str(Status.HARNESS_ERROR),
    }
    first, *others = [name.rpartition("::")[2] for name in verdict.failed_tests or ()] or ["ALL"]
    cause = cause_of(verdict)
    has_details = verdict.status not in (Status.PASSED, Status.TIMEOUT)
    return {
        "task_id": task_id,
        "solution": program,
        "status": named.get(verdict.status, "fail"),
        "details": {first: cause, **dict.fromkeys(others, "failed")} if has_details else {},
        _OUR_ROW: row,
    }


def _scores(score: Score) -> dict[str, Any]:
    split, _, uncalibrated = score.settings["variant"].partition("-")
    return {
        **{f"pass@{k}": estimate.value for k, estimate in score.pass_at_k.items()},
        "model": Path(score.name).name.partition("--bigcodebench-")[0],
        "split": split,
        "subset": bigcodebench.SUBSETS_BY_SIZE.get(score.problems_total),
        "calibrated": not uncalibrated,
        "gt_pass_rate": 1 - len(score.unrunnable_problems) / score.problems_scored,
        "failed_tasks": list(score.unrunnable_problems),
    }


def _write(path: Path, content: Mapping[str, Any]) -> None:
    with replacing(path) as file:
        file.write(json.dumps(content, indent=2).encode())


def is_results_file(record: Record) -> bool:
    """EvalPlus's file has the same frame, but a status for each suite."""
    tasks = record.get("eval")
    entries = next(iter(tasks.values()), None) if isinstance(tasks, dict) else None
    return isinstance(entries, list) and any(
        isinstance(entry, dict) and "status" in entry for entry in entries
    )


def rows_of(record: Record) -> Iterator[Record]:
    """One for each sample: ours if we wrote the file, and otherwise in human-eval's words."""
    for task_id, entries in record.get("eval").items():
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise record.error(f"the results of {task_id!r} must be a list of objects")
        for entry in entries:
            ours = entry.get(_OUR_ROW)
            fields = (
                {"solution": entry.get("solution"), **ours}
                if isinstance(ours, dict)
                else _translated(record, task_id, entry)
            )
            yield replace(record, fields=fields)


def _translated(record: Record, task_id: str, entry: Mapping[str, Any]) -> dict[str, Any]:
    status = entry.get("status")
    if status not in ("pass", "fail", "timeout"):
        raise record.error(f"the status of {task_id!r} must be pass, fail or timeout, not {status!r:.60}")
    details = entry.get("details")
    trace = str(next(iter(details.values()), "")) if isinstance(details, dict) else ""
    result = {"pass": "passed", "timeout": "timed out"}.get(status, f"failed: {_exception_line(trace)}")
    return {
        "task_id": task_id,
        "solution": entry.get("solution"),
        "passed": status == "pass",
        "result": result,
    }


def _exception_line(trace: str) -> str:
    """The first line after the last frame."""
    lines = trace.rpartition('\n  File "')[2].splitlines()
    return next((line for line in lines[1:] if line[:1].strip()), lines[0] if lines else "")
