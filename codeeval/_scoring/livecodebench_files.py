"""The file in which LiveCodeBench keeps a run, `X_eval_all.json`: an entry for each problem, with lists of samples."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from codeeval._grading.verdict import Verdict, cause_of
from codeeval._scoring.score import Score
from codeeval._scoring.standing import Fault, Standing
from evalbase.files.atomic import replacing
from evalbase.files.json_values import dumps
from evalbase.files.jsonl import Record
from problems.formats import livecodebench
from problems.problem import Problem
from sandbox.outcome import Status

# Each entry that we write also holds our rows, so that their verdicts and settings can be read back.
_OUR_ROWS = "codeeval"
_PROBLEM_FIELDS = (
    *("question_title", "question_content", "platform", "question_id"),
    *("contest_id", "contest_date", "starter_code", "difficulty"),
)
# A sample that was read from such a file brings its whole entry along.
_ENTRY_FIELDS = frozenset({*_PROBLEM_FIELDS, "output_list", "graded_list", "pass@1", "metadata", _OUR_ROWS})
_ERRORS = {
    Status.WRONG_ANSWER: (-2, "Wrong Answer"),
    Status.TIMEOUT: (-3, "Time Limit Exceeded"),
    Status.HARNESS_ERROR: (-5, "TestRunnerError"),
}
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_OTHER_ERROR = (-4, "Runtime Error")


class EvalAll:
    """Add every sample, then write."""

    format_name, ending = livecodebench.FORMAT.name, "eval_all.json"

    def __init__(self, output: Path) -> None:
        self._output = output
        self._entries: dict[str, dict[str, Any]] = {}

    def add(
        self,
        problem: Problem,
        program: str,
        verdict: Verdict,
        row: Mapping[str, Any],
        standing: Standing | None,
    ) -> None:
        """A problem that is set aside gets no entry, since their tools would count its samples as failures."""
        if standing is not None and standing.fault is Fault.SET_ASIDE:
            return
        entry = self._entries.setdefault(problem.task_id, _empty_entry(problem))
        entry["output_list"].append(_raw_answer(row, len(entry["code_list"]), program))
        entry["code_list"].append(program)
        # A harness error stays null. Their tools then stop, and cannot take it for a wrong answer.
        graded = entry["graded_list"]
        graded.append(verdict.passed)
        entry["pass@1"] = None if None in graded else sum(graded) / len(graded)
        entry["metadata"].append(json.dumps(metadata_of(verdict)))
        own = {name: value for name, value in row.items() if name not in _ENTRY_FIELDS}
        entry[_OUR_ROWS].append({"task_id": problem.task_id, **own})

    def write(self, _: Score) -> None:
        """In their order, an entry to a line, and in ASCII, since they read it in the locale's encoding."""
        with replacing(self._output) as file:
            file.write(b"[")
            for place, task_id in enumerate(sorted(self._entries)):
                file.write(b",\n" if place else b"\n")
                file.write(_NOT_ASCII.sub(_escaped, dumps(self._entries[task_id])).encode())
            file.write(b"\n]\n")


def _escaped(text: re.Match[str]) -> str:
    return json.dumps(text[0])[1:-1]


def _empty_entry(problem: Problem) -> dict[str, Any]:
    return {
        **{name: problem.labels.get(name) or "" for name in _PROBLEM_FIELDS},
        "question_id": problem.task_id,
        "output_list": [],
        "code_list": [],
        "graded_list": [],
        "pass@1": None,
        "metadata": [],
        _OUR_ROWS: [],
    }


def _raw_answer(row: Mapping[str, Any], place: int, program: str) -> Any:
    answers = row.get("output_list")
    if isinstance(answers, list) and place < len(answers):
        return answers[place]
    return row.get("completion") or row.get("solution") or program


def metadata_of(verdict: Verdict) -> dict[str, Any]:
    if verdict.passed:
        return {"execution time": verdict.cpu_seconds}
    code, message = _ERRORS.get(verdict.status, _OTHER_ERROR)
    shown = {"inputs": verdict.failing_call, "output": verdict.returned}
    return {
        **{name: text for name, text in shown.items() if text is not None},
        "error": cause_of(verdict) or verdict.result,
        "error_code": code,
        "error_message": message,
    }


def is_entry(record: Record) -> bool:
    """Our own results rows may repeat `graded_list`, but not `code_list`."""
    return all(isinstance(record.fields.get(name), list) for name in ("code_list", "graded_list"))


def is_ours(record: Record) -> bool:
    return is_entry(record) and _OUR_ROWS in record.fields


def rows_of(record: Record) -> Iterator[Record]:
    """One for each sample: ours if we wrote the file, and otherwise in human-eval's words."""
    programs, graded = record.get("code_list"), record.get("graded_list")
    rows = record.get(_OUR_ROWS) if is_ours(record) else [None] * len(graded)
    if not (isinstance(rows, list) and len(programs) == len(graded) == len(rows) > 0):
        raise record.error("needs at least one program in 'code_list', and one verdict for each")
    for program, passed, ours in zip(programs, graded, rows, strict=True):
        theirs = {"task_id": record.get("question_id"), "solution": program, "passed": passed}
        yield replace(record, fields=ours if isinstance(ours, dict) else theirs)
