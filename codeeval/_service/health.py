"""Whether the workers can run a program now."""

from __future__ import annotations

import asyncio
from typing import Any

from codeeval._service.dispatch import Dispatcher
from evalbase.text import counted
from sandbox.errors import HarnessError
from sandbox.limits import Limits
from sandbox.sandbox import Sandbox

_PATIENCE_SECONDS = 10.0


def probe(sandbox: Sandbox, limits: Limits) -> None:
    outcome = sandbox.run_script("print(6 * 7)", limits=limits)
    if outcome.stdout != b"42\n":
        raise HarnessError(f"a known-good script ended as {outcome.status}: {outcome.message}")


class Health:
    def __init__(self, sandbox: Sandbox, dispatcher: Dispatcher, limits: Limits) -> None:
        self._sandbox = sandbox
        self._dispatcher = dispatcher
        self._limits = limits
        self._probing: asyncio.Future[str | None] | None = None

    async def report(self) -> dict[str, Any]:
        dispatcher = self._dispatcher
        fault = await self._fault()
        return {
            "status": "ok" if fault is None else "failing",
            "error": fault,
            "workers": dispatcher.workers,
            "busy": dispatcher.busy,
            "waiting": dispatcher.waiting,
        }

    async def _fault(self) -> str | None:
        """A free worker is tried. If all are busy, the last job tells, since a full service is still healthy."""
        dispatcher = self._dispatcher
        if overdue := dispatcher.overdue:
            return (
                f"a script is far past its time limit on {overdue} of {counted(dispatcher.workers, 'worker')}"
            )
        if self._probing is None or self._probing.done():
            if dispatcher.busy + dispatcher.waiting >= dispatcher.workers:
                return dispatcher.fault
            self._probing = asyncio.ensure_future(self._probe())
        done, _ = await asyncio.wait([self._probing], timeout=_PATIENCE_SECONDS)
        return done.pop().result() if done else f"a worker has not answered for {_PATIENCE_SECONDS:g} s"

    async def _probe(self) -> str | None:
        try:
            await self._dispatcher.call(lambda: probe(self._sandbox, self._limits))
        except HarnessError as error:
            return str(error)
        return None
