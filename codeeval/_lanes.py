"""Spreads work over threads, keeping each on one task for as long as that wastes no one's time."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

Item = TypeVar("Item")


def run_in_lanes(work: Mapping[str, Sequence[Item]], lanes: int, do: Callable[[str, Item], None]) -> None:
    """Call `do` for each task and item. The first exception stops the rest and is raised here."""
    dispatcher = _Dispatcher(work)
    errors: list[BaseException] = []

    def lane() -> None:
        task = None
        try:
            while (taken := dispatcher.take(task)) is not None:
                task = taken[0]
                do(*taken)
        except BaseException as error:
            errors.append(error)
            dispatcher.stop()

    count = min(lanes, sum(map(len, work.values())))
    threads = [threading.Thread(target=lane, name="codeeval", daemon=True) for _ in range(count)]
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        dispatcher.stop()
    if errors:
        raise errors[0]


class _Dispatcher(Generic[Item]):
    """A worker that stays with a task keeps its tester. Endless loops cluster in a few tasks, though, so
    once no task is untouched, lanes share what is left item by item."""

    def __init__(self, work: Mapping[str, Sequence[Item]]) -> None:
        self._untouched = deque((task, items) for task, items in work.items() if items)
        self._begun: dict[str, deque[Item]] = {}
        self._lock = threading.Lock()

    def take(self, task: str | None) -> tuple[str, Item] | None:
        with self._lock:
            if task is None or task not in self._begun:
                if self._untouched:
                    task, items = self._untouched.popleft()
                    self._begun[task] = deque(items)
                elif self._begun:
                    task = max(self._begun, key=lambda begun: len(self._begun[begun]))
                else:
                    return None
            item = self._begun[task].popleft()
            if not self._begun[task]:
                del self._begun[task]
            return task, item

    def stop(self) -> None:
        with self._lock:
            self._untouched.clear()
            self._begun.clear()
