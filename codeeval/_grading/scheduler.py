"""Spreads work over the sandbox's workers, for the command, the library, the service, the rewards and the drop-ins."""

from __future__ import annotations

import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, Generic, TypeVar

Task = TypeVar("Task", bound=Hashable)
Item = TypeVar("Item", bound=Hashable)
Result = TypeVar("Result")


class Scheduler:
    """At most one thread for each worker, so that nothing waits inside the sandbox, where it cannot be cancelled.

    Submissions take turns, item by item. Threads start when there is work and end when there is none.
    """

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._threads = 0
        self._submissions: deque[_Submission[Any, Any, Any]] = deque()
        self._lock = threading.Lock()

    @property
    def waiting(self) -> int:
        with self._lock:
            return sum(submission.waiting for submission in self._submissions if not submission.future.done())

    def run(
        self, work: Iterable[tuple[Task, Item]], do: Callable[[Task, Item], Result]
    ) -> dict[Task, dict[Item, Result]]:
        """`submit`, and wait for the results."""
        submission = _Submission(work, do)
        if submission.waiting == 1:  # some trainers ask for one reward at a time, which needs no thread
            task, item = submission.take(None)
            return {task: {item: do(task, item)}}
        try:
            return self._start(submission).result()
        finally:
            submission.future.cancel()

    def submit(
        self, work: Iterable[tuple[Task, Item]], do: Callable[[Task, Item], Result]
    ) -> Future[dict[Task, dict[Item, Result]]]:
        """Call `do` once for each distinct task and item. Cancelling, or the first exception, drops the rest."""
        return self._start(_Submission(work, do))

    def _start(self, submission: _Submission[Task, Item, Result]) -> Future[dict[Task, dict[Item, Result]]]:
        with self._lock:
            self._submissions.append(submission)
            needed = min(self.workers - self._threads, submission.waiting)
            self._threads += needed
        for _ in range(needed):
            threading.Thread(target=self._work, name="codeeval", daemon=True).start()
        submission.settle()
        return submission.future

    def _work(self) -> None:
        task = None
        while taken := self._take(task):
            submission, task, item = taken
            try:
                submission.results[task][item] = submission.do(task, item)
            except BaseException as error:
                submission.error = submission.error or error
            with self._lock:
                submission.running -= 1
            submission.settle()

    def _take(self, last_task: Any) -> tuple[_Submission[Any, Any, Any], Any, Any] | None:
        with self._lock:
            while self._submissions:
                submission = self._submissions.popleft()
                if submission.waiting and not (submission.error or submission.future.done()):
                    self._submissions.append(submission)
                    return submission, *submission.take(last_task)
            self._threads -= 1
        return None


class TaskQueue(Generic[Task, Item]):
    """A worker that stays with its task keeps that task's tests loaded.

    Endless loops cluster in a few tasks, so once every task is begun, workers share the longest one.
    """

    def __init__(self) -> None:
        self._untouched: OrderedDict[Task, deque[Item]] = OrderedDict()
        self._begun: dict[Task, deque[Item]] = {}

    def __bool__(self) -> bool:
        return bool(self._untouched or self._begun)

    def add(self, task: Task, items: Iterable[Item]) -> None:
        (self._begun.get(task) or self._untouched.setdefault(task, deque())).extend(items)

    def take(self, task: Task | None) -> tuple[Task, Item]:
        """`task` is the one that the worker had last."""
        if task is None or task not in self._begun:
            if self._untouched:
                task, items = self._untouched.popitem(last=False)
                self._begun[task] = items
            else:
                task = max(self._begun, key=lambda begun: len(self._begun[begun]))
        item = self._begun[task].popleft()
        if not self._begun[task]:
            del self._begun[task]
        return task, item


class _Submission(Generic[Task, Item, Result]):
    def __init__(self, work: Iterable[tuple[Task, Item]], do: Callable[[Task, Item], Result]) -> None:
        self.do = do
        self.future: Future[dict[Task, dict[Item, Result]]] = Future()
        self.error: BaseException | None = None
        self.results: dict[Task, dict[Item, Any]] = {}
        for task, item in work:
            self.results.setdefault(task, {})[item] = None
        self.waiting = sum(map(len, self.results.values()))
        self.running = 0
        self._queue: TaskQueue[Task, Item] = TaskQueue()
        for task, items in self.results.items():
            self._queue.add(task, items)

    def take(self, task: Task | None) -> tuple[Task, Item]:
        taken = self._queue.take(task)
        # In this order, so that `settle` never sees both at 0 too early.
        self.running += 1
        self.waiting -= 1
        return taken

    def settle(self) -> None:
        """An error is raised only once the items under way have ended, since they may use what its caller closes."""
        if (self.error or not self.waiting) and not self.running:
            with suppress(InvalidStateError):  # cancelled, or settled by another thread
                if self.error:
                    self.future.set_exception(self.error)
                else:
                    self.future.set_result(self.results)
