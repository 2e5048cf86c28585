"""One run over sample files: read them all, judge each distinct program once, write the rows in order."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codeeval._exams.examiner import Examiner
from codeeval._lanes import run_in_lanes
from codeeval._scoring.journal import VerdictJournal
from codeeval._scoring.spool import Spool
from codeeval._verdict import Verdict
from evalbase.cli.progress import progress_bar
from problems.problem import Problem
from problems.samples import Sample

_KEY_BYTES = 16


@dataclass(frozen=True, slots=True)
class Part:
    """Where one file's samples lie in the batch."""

    rows: range
    distinct_programs: int


class Batch:
    """Memory holds a key and a position for each program; text stays on disk.

    Use it in a `with` block. If that ends in an exception, the journal stays for a later run to resume from.
    """

    def __init__(self, examiner: Examiner) -> None:
        self._examiner = examiner
        self._conditions = json.dumps(examiner.conditions()).encode()
        self._spool = Spool()
        self._journal: VerdictJournal | None = None
        self._salts: dict[str, bytes] = {}
        self._first_rows: defaultdict[str, dict[bytes, int]] = defaultdict(dict)

    def add(self, samples: Iterable[Sample]) -> Part:
        start = len(self._spool)
        keys = set()
        for sample in samples:
            key = self._key(sample.problem, sample.program)
            keys.add(key)
            self._first_rows[sample.problem.task_id].setdefault(key, len(self._spool))
            self._spool.append((key, sample.problem.task_id, sample.program, sample.fields))
        return Part(range(start, len(self._spool)), len(keys))

    def judge_all(self, output: Path | None, *, resume: bool, progress: bool) -> None:
        examiner = self._examiner
        journal = self._journal = VerdictJournal(output, resume=resume)
        total = sum(map(len, self._first_rows.values()))
        work = {
            task: [row for key, row in rows.items() if key not in journal]
            for task, rows in self._first_rows.items()
        }
        self._first_rows.clear()
        work = {
            task: work[task]
            for task in examiner.in_working_order([task for task in work if work[task]], progress)
        }
        with progress_bar(total, total - sum(map(len, work.values())), "programs", shown=progress) as advance:

            def judge_row(task_id: str, row: int) -> None:
                key, _, program, _ = self._spool[row]
                journal.add(key, examiner.judge(task_id, program))
                advance()

            run_in_lanes(work, examiner.sandbox.workers, judge_row)

    def results(self, part: Part) -> Iterator[tuple[str, str, dict[str, Any], Verdict]]:
        """The task id, the program, the given fields and the verdict of each sample."""
        assert self._journal is not None
        for row in part.rows:
            key, task_id, program, fields = self._spool[row]
            yield task_id, program, fields, self._journal[key]

    def __enter__(self) -> Batch:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._spool.close()
        if self._journal is not None:
            self._journal.close(keep=failure is not None)

    def _key(self, problem: Problem, program: str) -> bytes:
        if problem.task_id not in self._salts:
            self._salts[problem.task_id] = hashlib.sha256(self._conditions + problem.fingerprint).digest()
        text = program.encode("utf-8", "surrogatepass")
        return hashlib.sha256(self._salts[problem.task_id] + text).digest()[:_KEY_BYTES]
