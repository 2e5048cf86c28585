"""Hands the event loop's work to the scheduler, and keeps what the health check needs to know of it."""

from __future__ import annotations

import asyncio
import logging
import math
import threading
import time
from collections.abc import Callable, Iterable

from codeeval._grading.scheduler import Item, Result, Scheduler, Task
from evalbase.errors import InputError
from sandbox.errors import HarnessError, SettingError

_log = logging.getLogger("codeeval.serve")


class Dispatcher(Scheduler):
    def __init__(self, workers: int) -> None:
        super().__init__(workers)
        self.fault: str | None = None
        """Why the last piece of work failed, if it did."""
        self.is_stopping = False
        """Once it is, work fails because the sandbox was closed under it."""
        self._deadlines: dict[int, float] = {}

    @property
    def busy(self) -> int:
        return len(self._deadlines)

    @property
    def overdue(self) -> int:
        return sum(deadline < time.monotonic() for deadline in list(self._deadlines.values()))

    async def call(self, work: Callable[[], Result], overdue_after: float = math.inf) -> Result:
        return (await self.call_each([(None, None)], lambda *_: work(), overdue_after))[None][None]

    async def call_each(
        self,
        work: Iterable[tuple[Task, Item]],
        do: Callable[[Task, Item], Result],
        overdue_after: float = math.inf,
    ) -> dict[Task, dict[Item, Result]]:
        """Whatever goes wrong in `do` is raised as HarnessError. Work that is overdue is counted, not stopped."""

        def watched(task: Task, item: Item) -> Result:
            self._deadlines[threading.get_ident()] = time.monotonic() + overdue_after
            try:
                result = do(task, item)
            except Exception as error:
                raise HarnessError(self._note(error)) from None
            finally:
                del self._deadlines[threading.get_ident()]
            self.fault = None
            return result

        return await asyncio.wrap_future(self.submit(work, watched))

    def _note(self, error: Exception) -> str:
        if self.is_stopping:
            return "the service was stopped"
        fault = str(error)
        if not isinstance(error, (HarnessError, InputError, OSError, SettingError)):
            _log.exception("this is a bug in codeeval")
            fault = f"a bug in codeeval: {error!r}"
        if fault != self.fault:
            _log.warning("error: %s", fault)
        self.fault = fault
        return fault
