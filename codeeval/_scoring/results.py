"""The one reader of results files: ours, human-eval's, BigCodeBench's and LiveCodeBench's."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codeeval._grading.verdict import RESULTS_FORMAT, Verdict, stored_message, verdict_from_fields
from codeeval._scoring import bigcodebench_files, livecodebench_files
from codeeval._scoring.standing import Standing, standing_from
from evalbase.errors import InputError
from evalbase.files.jsonl import Record, read_records
from evalbase.files.tables import has_table_name, is_table
from problems.code_files import ID_FIELDS
from problems.sample_layouts import UNNAMED_LIST
from sandbox.outcome import Status

EXTRACTED = "extracted_program"
FINGERPRINT = "problem_fingerprint"
SCORED_AS = "scored_as"
SCORED_WITH = "scored_with"

# Samples this much newer than their results are not stale: a checkout or a copy writes both, in any order.
_COPYING_SECONDS = 5


@dataclass(frozen=True, slots=True)
class ResultRow:
    task_id: str
    verdict: Verdict
    code: str
    """The program that was extracted and run, or else the sample's text as it was given."""
    settings: Mapping[str, Any] | None
    """What decided the verdict. None for another tool's row, whose verdict tells only passed from failed
    and timed out: every other failure reads as a wrong answer, and the CPU time as 0."""
    fingerprint: str | None
    """Tells this problem from another with its id. None for another tool's row."""
    fields: Mapping[str, Any]
    """The whole row."""
    standing: Standing | None = None


@dataclass(frozen=True, slots=True)
class Results:
    """Iterate to stream the rows, as often as needed."""

    path: Path
    settings: Mapping[str, Any] | None
    """Those of the first row. A file that was joined from several may hold others too."""

    def __iter__(self) -> Iterator[ResultRow]:
        for record in read_records(self.path):
            yield from map(_row, _spread(record))


def results_path(samples: Path, folder: Path | None = None) -> Path:
    """Beside the samples, as human-eval has it, or in `folder`."""
    if samples.name in ("", ".."):
        samples = samples.resolve()
    # What is piped in has no folder of its own.
    is_piped = samples.parts[:2] == ("/", "dev") and not samples.is_relative_to("/dev/shm")
    return (folder or (Path() if is_piped else samples.parent)) / f"{samples.name}_results.jsonl"


def names_folder(output: str | os.PathLike[str]) -> bool:
    """One that exists, or one that is to be made and so ends in a slash."""
    return Path(output).expanduser().is_dir() or os.fspath(output).endswith(("/", os.sep))


def check_destination(path: Path) -> None:
    """Refuses a name that promises another format, and a file of samples or problems, which would be lost."""
    if _is_page(path):
        raise InputError("results are JSON Lines; `codeeval report` then makes a page of them", path)
    if has_table_name(path) or path.suffix.lower() == ".gz":
        raise InputError("results are plain JSON Lines; give --output a name that ends in .jsonl", path)
    if path.is_file() and _holds_input(path):
        raise InputError(
            "holds samples or problems, not results; remove it, or choose another --output", path
        )


def _is_page(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm")


def _holds_input(path: Path) -> bool:
    try:
        first = next(read_records(path, lists_as=UNNAMED_LIST), None)
    except InputError:
        return False
    if first is None or livecodebench_files.is_ours(first):
        return False
    return first.first_of(*ID_FIELDS) is not None and not _has_verdict(first)


def _has_verdict(record: Record) -> bool:
    return record.first_of("passed", "results_format") is not None


def open_results(source: str | os.PathLike[str]) -> Results:
    """From a results file, or from the samples whose results lie beside them.

    A file that holds verdicts is read as it is, even if it was scored again.
    """
    if not isinstance(source, (str, os.PathLike)):
        raise InputError(
            f"results are named by a path, not by a {type(source).__name__}; "
            "give evaluate() an output=, and pass that, one path for each argument"
        )
    path = Path(source).expanduser()
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise InputError("is a pipe or a device; save the results to a file first", path)
    if _is_page(path):
        raise InputError("is a page; name the results file that it was made from", path)
    beside = results_path(path)
    first = _first_result(path) if path.exists() or not beside.is_file() else None
    if first is None and beside.is_file():
        if path.exists() and path.stat().st_mtime > beside.stat().st_mtime + _COPYING_SECONDS:
            raise InputError(
                f"changed after it was scored; run `codeeval evaluate` on it again, or name {beside}", path
            )
        path, first = beside, _first_result(beside)
    if first is None:
        command = f"codeeval evaluate {shlex.quote(str(path))}"
        raise InputError(f"holds no results, and none lie beside it; score it with `{command}`", path)
    return Results(path, first.settings)


def _first_result(path: Path) -> ResultRow | None:
    record = (
        None if path.is_dir() or is_table(path) else next(read_records(path, lists_as=UNNAMED_LIST), None)
    )
    if record and bigcodebench_files.is_results_file(record):
        record = next(bigcodebench_files.rows_of(record))
    elif record and livecodebench_files.is_entry(record):
        # Their file is also a file of samples, and once it is scored here it stands for those results.
        if livecodebench_files.is_ours(record) or not results_path(path).is_file():
            record = next(livecodebench_files.rows_of(record))
    elif record and isinstance(record.get("eval"), dict):
        raise InputError(
            "is EvalPlus's results file, which is not read. Score its samples with "
            "`codeeval evaluate SAMPLES --problems humaneval+` (or mbpp+), and name those",
            path,
        )
    return _row(record) if record and _has_verdict(record) else None


def _spread(record: Record) -> Iterable[Record]:
    if livecodebench_files.is_entry(record):
        return livecodebench_files.rows_of(record)
    is_whole_run = (
        "eval" in record.fields and not _has_verdict(record) and bigcodebench_files.is_results_file(record)
    )
    return bigcodebench_files.rows_of(record) if is_whole_run else [record]


def _row(record: Record) -> ResultRow:
    is_ours = record.key("results_format") is not None
    verdict = _own_verdict(record) if is_ours else _human_eval_verdict(record)
    settings = record.get(SCORED_WITH) if is_ours else None
    if not isinstance(settings, dict | None):
        raise record.error(f"{SCORED_WITH!r} must be an object")
    task_id = record.identifier(record.first_of(SCORED_AS, *ID_FIELDS) or "task_id")
    # Where a row has both, the one that ran is the one that its set's own evaluator takes.
    order = ("completion", "solution") if verdict.base_status is None else ("solution", "completion")
    name = record.first_of(EXTRACTED, *order, "generation")
    fingerprint = record.optional_text(FINGERPRINT) if is_ours else None
    code, standing = record.text(name) if name else "", standing_from(record) if is_ours else None
    return ResultRow(task_id, verdict, code, settings, fingerprint, record.fields, standing)


def _own_verdict(record: Record) -> Verdict:
    version = record.get("results_format")
    if type(version) is not int or not 0 < version < 2**31:
        raise record.error("'results_format' must be a version number")
    if version != RESULTS_FORMAT:
        raise record.error(
            f"has results format {version!r}, and this version reads format {RESULTS_FORMAT}; upgrade codeeval"
        )
    try:
        verdict = verdict_from_fields(record.fields)
    except KeyError as error:
        raise record.error(f"has no {error} field; score the samples again") from None
    except (TypeError, ValueError) as error:
        raise record.error(f"has a damaged verdict ({error}); score the samples again") from None
    if record.get("passed") is not verdict.passed:
        raise record.error("'passed' and 'status' disagree; score the samples again")
    return verdict


def _human_eval_verdict(record: Record) -> Verdict:
    passed = record.require("passed")
    if passed not in (True, False):
        raise record.error("'passed' must be true or false")
    result = record.optional_text("result") or ("passed" if passed else "failed: ")
    status = Status.PASSED if passed else Status.TIMEOUT if result == "timed out" else Status.WRONG_ANSWER
    message = stored_message(status, result)
    return Verdict(status=status, result=result, message=message, sealed=False, cpu_seconds=0.0)
