"""Keeps tasks between calls, within a bound, so that a problem is read, prepared and vetted once."""

from __future__ import annotations

import functools
import marshal
import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from typing import Any

from codeeval._rewards.faults import Fault
from codeeval._rewards.options import Options
from codeeval._rewards.rows import plain
from codeeval._rewards.task import Task, task_of
from evalbase.errors import InputError
from evalbase.files.spool import CANONICAL_MARSHAL
from problems.catalog import load_problems
from sandbox.sandbox import Sandbox

_MAX_TASKS = 2048
# Of the rows as they came. Made ready, they take a few times as much.
_MAX_ROW_BYTES = 64 * 2**20
_MAX_SETS = 8

problem_set = functools.lru_cache(_MAX_SETS)(load_problems)


class _Cache:
    """Drops what was used longest ago."""

    def __init__(self) -> None:
        self._tasks: OrderedDict[object, tuple[Task | Fault, int]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: object, size: int, make: Callable[[], Task | Fault]) -> Task | Fault:
        with self._lock:
            if key not in self._tasks:
                self._tasks[key] = make(), size
                self._bytes += size
            self._tasks.move_to_end(key)
            while len(self._tasks) > 1 and (len(self._tasks) > _MAX_TASKS or self._bytes > _MAX_ROW_BYTES):
                self._bytes -= self._tasks.popitem(last=False)[1][1]
            return self._tasks[key][0]


# By process, since a fork may come while another thread is half way through a change.
_caches: dict[int, _Cache] = {}


def task_in_set(name: str, task_id: object, sandbox: Sandbox, options: Options) -> Task | Fault:
    problems = problem_set(name)
    problem = problems.find(plain(task_id))
    if problem is None:
        example = next(iter(problems.problems))
        cause = f"task_id {str(task_id)[:100]!r} is not in {problems.name}, whose ids look like {example!r}"
        return Fault("unreadable", cause)
    make = functools.partial(Task, problem, problems, sandbox, options)
    return _cache().get((name, problem.task_id, sandbox, options), 0, make)


def task_in_row(fields: Mapping[str, Any], sandbox: Sandbox, options: Options) -> Task | Fault:
    try:
        row = plain(fields)
    except InputError as error:
        return Fault("unreadable", error.cause)
    # Texts, which may be megabytes of tests, are hashed and compared as they are. Of other values, 1 equals True.
    texts = {name: value for name, value in row.items() if type(value) is str}
    rest = marshal.dumps({name: row[name] for name in row if name not in texts}, CANONICAL_MARSHAL)
    size = len(rest) + sum(map(len, texts.values()))
    make = functools.partial(task_of, row, sandbox, options)
    return _cache().get((*texts.items(), rest, sandbox, options), size, make)


def _cache() -> _Cache:
    return _caches.setdefault(os.getpid(), _Cache())
