"""One run over sample files: read them all, judge each distinct program once, write the rows in order."""

from __future__ import annotations

import hashlib
import io
import json
import pickle
import tempfile
import threading
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codeeval._grading.grader import Grader
from codeeval._grading.scheduler import Scheduler
from codeeval._grading.verdict import Verdict
from codeeval._scoring.journal import VerdictJournal
from codeeval._scoring.shards import Dealer
from evalbase.cli.progress import progress_bar
from problems.problem import Problem
from problems.samples import Sample
from sandbox.shards import shard_sizes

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

    def __init__(self, grader: Grader) -> None:
        self._grader = grader
        # A key covers only the toolchain of its own language.
        conditions = {name: value for name, value in grader.conditions().items() if name != "toolchains"}
        self._conditions = json.dumps(conditions).encode()
        self._spool = _Spool()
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
        grader = self._grader
        journal = self._journal = VerdictJournal(output, resume=resume)
        total = sum(map(len, self._first_rows.values()))
        work = {
            task: [row for key, row in rows.items() if key not in journal]
            for task, rows in self._first_rows.items()
        }
        self._first_rows.clear()
        scheduler = Scheduler(grader.sandbox.workers)
        tasks = [task for task in work if work[task]]
        if grader.problems.references_may_fail:
            # Only its reference says whether a task can run here, even where the journal holds all of its verdicts.
            self._prepare(scheduler, [task for task in work if not work[task]], progress)
        left = sum(map(len, work.values()))
        sizes = shard_sizes(grader.sandbox, left)
        if grader.has_suites and not sizes:
            tasks = self._slowest_first(scheduler, tasks, progress)
        with progress_bar(total, total - left, "programs", shown=progress) as advance:

            def judge_row(task_id: str, row: int) -> None:
                key, program = self._program_in(row)
                journal.add(key, grader.judge(task_id, program))
                advance()

            def record(lines: dict[bytes, bytes]) -> None:
                journal.add_lines(lines)
                advance(len(lines))

            if sizes:
                Dealer(grader, work, self._program_in, record).run(sizes)
            else:
                scheduler.run(((task, row) for task in tasks for row in work[task]), judge_row)

    def _program_in(self, row: int) -> tuple[bytes, str]:
        key, _, program, _ = self._spool[row]
        return key, program

    def _slowest_first(self, scheduler: Scheduler, tasks: list[str], progress: bool) -> list[str]:
        """A few of EvalPlus's tasks take a minute, and would leave the other workers idle if they came last."""
        self._prepare(scheduler, tasks, progress)
        return sorted(tasks, key=lambda task: -self._grader.prepare(task).expected_seconds)

    def _prepare(self, scheduler: Scheduler, tasks: list[str], progress: bool) -> None:
        with progress_bar(len(tasks), 0, "reference solutions", shown=progress and bool(tasks)) as advance:

            def prepare(task_id: str, _: None) -> None:
                self._grader.prepare(task_id)
                advance()

            scheduler.run(((task, None) for task in tasks), prepare)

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
            runner = self._grader.runner_for(problem)
            toolchain = runner.version.encode() if runner else b""
            self._salts[problem.task_id] = hashlib.sha256(
                self._conditions + toolchain + problem.fingerprint
            ).digest()
        text = program.encode("utf-8", "surrogatepass")
        return hashlib.sha256(self._salts[problem.task_id] + text).digest()[:_KEY_BYTES]


class _Spool:
    """An append-only list in a nameless file. Only this process can write it, so pickle is safe here."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._ends = array("Q", [0])
        self._is_at_end = True
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._ends) - 1

    def append(self, item: Any) -> None:
        with self._lock:
            if not self._is_at_end:
                self._file.seek(0, io.SEEK_END)
                self._is_at_end = True
            self._ends.append(self._ends[-1] + self._file.write(pickle.dumps(item)))

    def __getitem__(self, index: int) -> Any:
        with self._lock:
            self._is_at_end = False
            self._file.seek(self._ends[index])
            return pickle.loads(self._file.read(self._ends[index + 1] - self._ends[index]))

    def close(self) -> None:
        self._file.close()
