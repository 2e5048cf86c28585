"""The folder of one run, written as results arrive.

run.json       the manifest
config.yaml    the config with every default filled in, without its secrets
cases.jsonl    the cases that were selected
replies.jsonl  each dialog, as soon as it ends, so that none is lost while a judge is slow
results.jsonl  each result as it is scored; in the order of the cases once the run ends
reviews.jsonl  what people have said of the results, if anything
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import yaml

from dialeval._cases.case import Case
from dialeval._cases.dimensions import Language
from dialeval._cases.files import read_cases, write_cases
from dialeval._engine.adapters.base import Isolation
from dialeval._engine.dialog import Dialog
from dialeval._engine.isolation import Probe
from dialeval._runs.calibration import CalibrationInUse
from dialeval._scorers.checks import CHECKS
from dialeval._scorers.judge.rubric import Rubrics
from dialeval._scorers.result import Result
from dialeval._stored import Stored
from evalbase.errors import InputError
from evalbase.files import journal
from evalbase.files.atomic import replacing
from evalbase.files.jsonl import to_line

FORMAT = 1

Key = tuple[str, int]  # A case's id, and the repeat, from 0.


class Manifest(Stored):
    format: int = FORMAT
    version: str
    started: str
    source: Literal["live", "stored"]  # Whether this run asks a system, or scores replies that it was given.
    system: str
    judges: tuple[str, ...]
    repeats: int
    weights: dict[str, float]
    language: Language
    isolation: Isolation | None = None
    probe: Probe | None = None
    config_path: str | None
    output: str | None
    overrides: dict[str, Any]
    settings: dict[str, Any]  # What decides a score, and so may not change on resuming.
    rubrics: Rubrics
    judge_digests: tuple[str, ...] = ()
    calibration: CalibrationInUse | None = None
    unscored_columns: tuple[str, ...] = ()  # Of the sheets that the cases came from.


class _StoredReply(Stored):
    case_id: str
    repeat: int
    dialog: Dialog


@dataclass(frozen=True)
class Recorder:
    _replies: journal.Journal
    _scores: journal.Journal
    _results: dict[Key, Result]

    def add_dialog(self, key: Key, dialog: Dialog) -> None:
        self._replies.append(_reply_row(key, dialog))

    def add_result(self, result: Result) -> None:
        self._scores.append(_result_row(result))
        self._results[result.case_id, result.repeat] = result


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.manifest = read_manifest(path.expanduser())
        self.cases = read_cases(self.path / "cases.jsonl", CHECKS)

    @classmethod
    def create(
        cls,
        parent: Path,
        manifest: Manifest,
        config: dict[str, Any],
        cases: Sequence[Case],
        dialogs: Mapping[Key, Dialog],
    ) -> RunFolder:
        path = _new_folder(parent)
        write_cases(path / "cases.jsonl", cases)
        (path / "config.yaml").write_text(
            yaml.safe_dump(config, allow_unicode=True, sort_keys=False), "utf-8"
        )
        ids = {case.case_id for case in cases}
        _write(path / "replies.jsonl", (_reply_row(key, dialogs[key]) for key in dialogs if key[0] in ids))
        # Last, since this is what makes the folder a run.
        _write(path / "run.json", [manifest.model_dump(mode="json")])
        return cls(path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Two processes in one run would both ask for the same cases. The lock dies with its holder."""
        with journal.Journal(self.path / ".lock") as lock:
            if not lock.claim():
                raise InputError("is being written by another process", self.path)
            yield

    def amend(self, **changes: Any) -> None:
        self.manifest = self.manifest.model_copy(update=changes)
        _write(self.path / "run.json", [self.manifest.model_dump(mode="json")])

    def work(self) -> Iterator[tuple[Case, int]]:
        return ((case, repeat) for case in self.cases for repeat in range(self.manifest.repeats))

    def dialogs(self) -> dict[Key, Dialog]:
        replies = (_StoredReply.read(entry, FORMAT) for entry in journal.entries(self.path / "replies.jsonl"))
        return {(reply.case_id, reply.repeat): reply.dialog for reply in replies}

    def results(self) -> dict[Key, Result]:
        results = (Result.read(entry, FORMAT) for entry in journal.entries(self.path / "results.jsonl"))
        return {(result.case_id, result.repeat): result for result in results}

    @contextmanager
    def recording(self, results: dict[Key, Result]) -> Iterator[Recorder]:
        """Starts from `results`, adds to them, and leaves them in the order of the cases."""
        self.rewrite_results(results)
        try:
            # A rewrite replaces the file, so none may happen while its journal is open.
            with (
                journal.Journal(self.path / "replies.jsonl") as replies,
                journal.Journal(self.path / "results.jsonl") as scores,
            ):
                yield Recorder(replies, scores, results)
        finally:
            self.rewrite_results(results)

    def rewrite_results(self, results: dict[Key, Result]) -> None:
        keys = ((case.case_id, repeat) for case, repeat in self.work())
        _write(self.path / "results.jsonl", (_result_row(results[key]) for key in keys if key in results))


def read_manifest(folder: Path) -> Manifest:
    record = next(journal.entries(folder / "run.json"), None) if folder.is_dir() else None
    if record is None:
        raise InputError("is not the folder of a run: it has no readable run.json", folder)
    return Manifest.read(record, FORMAT)


def _new_folder(parent: Path) -> Path:
    stamp = f"{datetime.now():%Y%m%d-%H%M%S}"
    parent.mkdir(parents=True, exist_ok=True)
    path, number = parent / stamp, 1
    while True:
        try:
            path.mkdir()
        except FileExistsError:
            number += 1
            path = parent / f"{stamp}-{number}"
        else:
            return path


def _row(record: Stored) -> dict[str, Any]:
    return {"format": FORMAT, **record.model_dump(mode="json", exclude_defaults=True)}


def _reply_row(key: Key, dialog: Dialog) -> dict[str, Any]:
    return _row(_StoredReply(case_id=key[0], repeat=key[1], dialog=dialog))


def _result_row(result: Result) -> dict[str, Any]:
    always = ("case_id", "repeat", "dimension", "level", "status", "score", "channel", "reply")
    return {name: getattr(result, name) for name in always} | _row(result)


def _write(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    with replacing(path) as stream:
        stream.writelines(map(to_line, rows))
