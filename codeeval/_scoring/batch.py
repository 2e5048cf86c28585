"""One run over sample files: read them all, judge each distinct program once, write the rows in order."""

from __future__ import annotations

import hashlib
import json
import pickle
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
from codeeval._scoring.shards import Dealer, Program
from evalbase.cli.progress import progress_bar
from evalbase.files.spool import Spool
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

    def __init__(self, grader: Grader, *, keeps_journal: bool = False) -> None:
        self._grader = grader
        self._keeps_journal = keeps_journal
        # A key covers only the toolchain of its own language.
        conditions = {name: value for name, value in grader.conditions().items() if name != "toolchains"}
        self._conditions = json.dumps(conditions).encode()
        self._spool = Spool()
        self._offsets = array("Q")
        self._journal: VerdictJournal | None = None
        self._salts: dict[tuple[str, str], bytes] = {}
        self._first_rows: defaultdict[str, dict[bytes, int]] = defaultdict(dict)

    def add(self, samples: Iterable[Sample]) -> Part:
        start = len(self._offsets)
        keys = set()
        for sample in samples:
            problem, program = sample.problem, sample.program
            key = self._key(problem, program)
            keys.add(key)
            self._first_rows[problem.task_id].setdefault(key, len(self._offsets))
            row = key, problem.task_id, program, problem.language, sample.fields
            self._offsets.append(self._spool.write(pickle.dumps(row)))
        return Part(range(start, len(self._offsets)), len(keys))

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
                key, program, language = self._program_in(row)
                journal.add(key, grader.judge(task_id, program, language))
                advance()

            def record(lines: dict[bytes, bytes]) -> None:
                journal.add_lines(lines)
                advance(len(lines))

            if sizes:
                Dealer(grader, work, self._program_in, record).run(sizes)
            else:
                scheduler.run(((task, row) for task in tasks for row in work[task]), judge_row)

    def _program_in(self, row: int) -> Program:
        key, _, program, language, _ = self._read(row)
        return key, program, language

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
            key, task_id, program, _, fields = self._read(row)
            yield task_id, program, fields, self._journal[key]

    def __enter__(self) -> Batch:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._spool.close()
        if self._journal is not None:
            self._journal.close(keep=self._keeps_journal or failure is not None)

    def _key(self, problem: Problem, program: str) -> bytes:
        salted = problem.task_id, problem.language
        if salted not in self._salts:
            runner = self._grader.runner_for(problem)
            recipe = runner.identity.encode() if runner else b""
            self._salts[salted] = hashlib.sha256(self._conditions + recipe + problem.fingerprint).digest()
        text = program.encode("utf-8", "surrogatepass")
        return hashlib.sha256(self._salts[salted] + text).digest()[:_KEY_BYTES]

    def _read(self, row: int) -> tuple[bytes, str, str, str, dict[str, Any]]:
        """Only this process can write the spool, so pickle is safe here."""
        return pickle.loads(self._spool.read(self._offsets[row]))  # type: ignore[no-any-return]
