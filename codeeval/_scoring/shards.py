"""Judges a batch in shards. Each has a grader of its own, takes whole tasks, and sends back journal lines."""

from __future__ import annotations

import functools
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing
from typing import NamedTuple

from codeeval._grading.grader import Grader
from codeeval._grading.prepared import Findings
from codeeval._grading.scheduler import TaskQueue
from codeeval._scoring.journal import journal_line
from problems.problem import Problem
from sandbox.errors import HarnessError
from sandbox.pool import WorkerLost
from sandbox.sandbox import Sandbox
from sandbox.shards import Shard

_PACKAGES = ("codeeval", "evalbase", "problems")
_ATTEMPTS = 3
_REPORT_SECONDS = 0.25
# A task with many programs is dealt out in pieces. Each piece has its problem prepared anew, so none is tiny.
_MIN_PIECE, _MAX_PIECE = 32, 256


# Its key, its text and its language.
Program = tuple[bytes, str, str]


class _Piece(NamedTuple):
    problem: Problem
    programs: list[Program]


class _Report(NamedTuple):
    lines: dict[bytes, bytes]
    """By key."""
    findings: dict[str, Findings]


class Dealer:
    """The caller's side: a thread for each shard keeps it supplied."""

    def __init__(
        self,
        grader: Grader,
        work: Mapping[str, Sequence[int]],
        load: Callable[[int], Program],
        record: Callable[[dict[bytes, bytes]], None],
    ) -> None:
        """`work` has the rows of each task, `load` gives a row's program, and `record` takes lines by key."""
        self._grader, self._load, self._record = grader, load, record
        share = sum(map(len, work.values())) // (2 * grader.sandbox.workers)
        size = self._piece_size = min(max(share, _MIN_PIECE), _MAX_PIECE)
        self._undealt = deque(
            (task, rows[start : start + size])
            for task, rows in work.items()
            for start in range(0, len(rows), size)
        )
        self._shards: dict[int, Shard] = {}
        self._is_stopped = False

    def run(self, sizes: Sequence[int]) -> None:
        with ThreadPoolExecutor(len(sizes), "codeeval") as threads:
            try:
                feeders = [threads.submit(self._keep_fed, sizes, number) for number in range(len(sizes))]
                for feeder in wait(feeders, return_when=FIRST_EXCEPTION).done:
                    feeder.result()
            finally:
                self._is_stopped = True
                for shard in list(self._shards.values()):
                    shard.hang_up()

    def _keep_fed(self, sizes: Sequence[int], number: int) -> None:
        """A shard that dies is started again, and given the programs that it still owed."""
        owed: dict[bytes, tuple[str, Program]] = {}
        deaths = 0
        while (owed or self._undealt) and not self._is_stopped:
            with closing(Shard(self._grader.sandbox, sizes, number, _PACKAGES)) as shard:
                self._shards[number] = shard
                try:
                    if not self._is_stopped:
                        shard.open(functools.partial(_Judge, self._grader.blank_copy()))
                    for judged in self._feed(shard, sizes[number], owed):
                        deaths = 0 if judged else deaths
                except WorkerLost as error:
                    deaths += 1
                    if deaths == _ATTEMPTS:
                        raise HarnessError(f"a shard died {deaths} times running: {error}") from None

    def _feed(self, shard: Shard, workers: int, owed: dict[bytes, tuple[str, Program]]) -> Iterator[int]:
        """Yields how many verdicts each report brings."""
        problems, judged = self._grader.problems.problems, 0
        pieces = [_Piece(problems[task], [program]) for task, program in owed.values()]
        while not self._is_stopped:
            # A task for each worker and one to spare, and enough programs to last for two reports.
            tasks = {task for task, _ in owed.values()}
            while len(owed) < 2 * judged or (
                len(tasks) <= workers and len(owed) < workers * self._piece_size
            ):
                try:
                    task, rows = self._undealt.popleft()
                except IndexError:
                    break
                pieces.append(_Piece(problems[task], list(map(self._load, rows))))
                owed.update((program[0], (task, program)) for program in pieces[-1].programs)
                tasks.add(task)
            if not owed:
                return
            report: _Report = shard.ask(pieces)
            self._grader.findings.update(report.findings)
            self._record(report.lines)
            for key in report.lines:
                del owed[key]
            pieces, judged = [], len(report.lines)
            yield judged


class _Judge:
    """The shard's side. It holds a problem only while it owes verdicts on it."""

    def __init__(
        self, make_grader: Callable[[dict[str, Problem], Sandbox], Grader], sandbox: Sandbox
    ) -> None:
        self._problems: dict[str, Problem] = {}
        self._grader = make_grader(self._problems, sandbox)
        self._queue: TaskQueue[str, Program] = TaskQueue()
        self._owed: Counter[str] = Counter()
        self._report = _Report({}, {})
        self._error: Exception | None = None
        self._lock = threading.Lock()
        self._has_work, self._has_news = threading.Condition(self._lock), threading.Condition(self._lock)
        for _ in range(sandbox.workers):
            threading.Thread(target=self._work, name="codeeval", daemon=True).start()

    def answer(self, pieces: list[_Piece]) -> _Report:
        with self._lock:
            for problem, programs in pieces:
                self._problems.setdefault(problem.task_id, problem)
                self._owed[problem.task_id] += len(programs)
                self._queue.add(problem.task_id, programs)
            self._has_work.notify_all()
            self._has_news.wait_for(self._is_time_to_report, _REPORT_SECONDS)
            # Verdicts go first, so that a resumed run has them.
            if self._error and not self._report.lines:
                raise self._error
            report, self._report = self._report, _Report({}, {})
        return report

    def _is_time_to_report(self) -> bool:
        return bool(self._error or (self._report.lines and not self._queue))

    def _work(self) -> None:
        task = None
        while True:
            with self._lock:
                self._has_work.wait_for(lambda: self._queue and not self._error)
                task, (key, program, language) = self._queue.take(task)
            try:
                self._settle(task, key, journal_line(key, self._grader.judge(task, program, language)))
            except Exception as error:
                with self._lock:
                    self._error = self._error or error
                    self._has_news.notify()

    def _settle(self, task: str, key: bytes, line: bytes) -> None:
        with self._lock:
            self._report.lines[key] = line
            self._owed[task] -= 1
            if not self._owed[task]:
                self._report.findings[task] = self._grader.findings[task]
                self._grader.forget(task)
                del self._problems[task], self._owed[task]
            if self._is_time_to_report():
                self._has_news.notify()
