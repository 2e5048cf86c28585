"""The line for the workers: first come, first served, and work that is cancelled leaves it at once."""

from __future__ import annotations

import asyncio
import logging
import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from evalbase.errors import InputError
from sandbox.errors import HarnessError

Result = TypeVar("Result")

_log = logging.getLogger("codeeval.serve")


class Dispatcher:
    """One thread for each worker, so that nothing waits inside the sandbox, where it could not be called back."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self.fault: str | None = None
        """Why the last piece of work failed, if it did."""
        self._line: OrderedDict[Future[Any], tuple[Callable[[], Any], float]] = OrderedDict()
        self._deadlines: dict[Future[Any], float] = {}
        self._changed = threading.Condition()
        for _ in range(workers):
            threading.Thread(target=self._serve, name="codeeval", daemon=True).start()

    @property
    def waiting(self) -> int:
        return len(self._line)

    @property
    def busy(self) -> int:
        return len(self._deadlines)

    @property
    def overdue(self) -> int:
        with self._changed:
            return sum(deadline < time.monotonic() for deadline in self._deadlines.values())

    async def run(self, work: Callable[[], Result], overdue_after: float = math.inf) -> Result:
        """Whatever goes wrong in `work` is raised as HarnessError. Work that is overdue is counted, not stopped."""
        future: Future[Result] = Future()
        with self._changed:
            self._line[future] = work, overdue_after
            self._changed.notify()
        try:
            return await asyncio.wrap_future(future)
        finally:
            with self._changed:
                self._line.pop(future, None)

    def _serve(self) -> None:
        while True:
            self._serve_one()

    def _serve_one(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._line)
            future, (work, overdue_after) = self._line.popitem(last=False)
            if not future.set_running_or_notify_cancel():
                return
            self._deadlines[future] = time.monotonic() + overdue_after
        result, fault = None, None
        try:
            result = work()
        except (HarnessError, InputError, OSError) as error:
            fault = str(error)
        except Exception as error:
            _log.exception("this is a bug in codeeval")
            fault = f"a bug in codeeval: {error!r}"
        with self._changed:
            if fault is not None and fault != self.fault:
                _log.warning("error: %s", fault)
            del self._deadlines[future]
            self.fault = fault
        if fault is None:
            future.set_result(result)
        else:
            future.set_exception(HarnessError(fault))
