"""Shares workers between threads, replaces those that die, and decides whose fault a death was."""

from __future__ import annotations

import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from sandbox.commands import Build
from sandbox.errors import HarnessError
from sandbox.guest.status import Status
from sandbox.job import Held, Job, Tests, to_request
from sandbox.limits import Limits
from sandbox.outcome import Outcome, outcome_from_reply

KNOWN_GOOD = Job(
    "def twice(x):\n    return [x, x]\n",
    Limits(cpu_seconds=10),
    Tests(source="assert twice(1) == [1, 1]", entry_point="twice"),
)

_ATTEMPTS = 3
_REVIEW_SECONDS = 0.05


class WorkerLost(Exception):
    """The worker died. The job that it was running may be to blame, or not."""


class WorkerNotStarted(WorkerLost):
    """The job never began, so it cannot be to blame."""


class Worker(Protocol):
    """A connection to a supervisor. Backends differ only in where that lives."""

    def exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        """Send a job and wait for its reply. Raises WorkerLost."""

    def hang_up(self) -> None:
        """From any thread: make the worker stop its program and leave, as the caller's death would."""

    def close(self) -> object:
        """Leave nothing behind, however the worker ended. May be called again."""


@dataclass(eq=False)
class _Slot:
    core: int | None
    last_used: float = -math.inf
    worker: Worker | None = None
    held: Held = field(default_factory=Held)
    thread: int = 0


class Pool:
    """Workers start when they are first needed. Threads get them in the order they asked."""

    def __init__(
        self,
        start_worker: Callable[[], Worker],
        size: int,
        cores: Sequence[int] = (),
        trial: Job | None = None,
    ) -> None:
        """If there are as many workers as `cores`, each keeps to its own while all of them are busy.

        `trial` is a script that prints what a worker can do. Every worker must print the same.
        """
        self._trial = trial
        self._trial_output: bytes | None = None
        self.owner = os.getpid()
        self._start_worker = start_worker
        self._slots = [_Slot(cores[number] if len(cores) == size else None) for number in range(size)]
        self._idle = list(self._slots)
        self._line: deque[object] = deque()
        self._lock = threading.RLock()
        self._changed = threading.Condition(self._lock)
        self._is_closed = False
        self._is_saturated = False
        self._next_review = 0.0

    def run(self, job: Job | Build) -> Outcome:
        """Anything may kill a process once. Only a program that gets killed every time is blamed for it."""
        slot = self._take_slot()
        try:
            for attempt in range(1, _ATTEMPTS + 1):
                if slot.worker is None:
                    self._start_in(slot)
                try:
                    reply = self._exchange(slot, job)
                except WorkerLost as error:
                    if isinstance(error, WorkerNotStarted) and attempt == _ATTEMPTS:
                        raise HarnessError(f"the sandbox does not work: {error}") from None
                    outcome = Outcome(status=Status.CRASHED, message=str(error))
                    continue
                outcome = outcome_from_reply(reply)
                if reply.get("is_spent"):  # the job left something there that the next would meet
                    _drop_worker(slot)
                if not reply["killed"]:
                    return outcome
            if slot.worker is None:
                self._start_in(slot)  # which raises if the host, not the program, is what broke
            return outcome
        finally:
            self._leave(slot)

    def require_open(self) -> None:
        if self._is_closed:
            raise HarnessError("the sandbox is closed")

    def drop_idle_workers(self) -> None:
        """They start again when they are needed."""
        with self._lock:
            self.require_open()
            for slot in self._idle:
                _drop_worker(slot)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
            for slot in self._slots:
                if (worker := slot.worker) is not None:
                    worker.hang_up()
            self._changed.wait_for(lambda: len(self._idle) == len(self._slots))
        for slot in self._slots:
            _drop_worker(slot)

    def _take_slot(self) -> _Slot:
        thread = threading.get_ident()
        with self._lock:
            if self._line or not self._idle:
                self._wait_in_line()
            self.require_open()
            # The worker that this thread used last is likely to hold the tests that it needs.
            slot = next((slot for slot in reversed(self._idle) if slot.thread == thread), self._idle[-1])
            self._idle.remove(slot)
            slot.thread = thread
        return slot

    def _wait_in_line(self) -> None:
        ticket = object()
        self._line.append(ticket)
        try:
            self._changed.wait_for(lambda: self._is_closed or (self._idle and self._line[0] is ticket))
        finally:
            self._line.remove(ticket)
            self._changed.notify_all()

    def _leave(self, slot: _Slot) -> None:
        with self._lock:
            self._idle.append(slot)
            if self._line or self._is_closed:
                self._changed.notify_all()

    def _start_in(self, slot: _Slot) -> None:
        """A new worker must pass a known-good program, so that a broken one never reads as a score of 0."""
        for _ in range(_ATTEMPTS):
            self.require_open()
            try:
                slot.worker = self._start_worker()
                outcome = outcome_from_reply(self._exchange(slot, KNOWN_GOOD))
                if outcome.passed and self._trial is not None:
                    outcome = self._compared(outcome_from_reply(self._exchange(slot, self._trial)))
            except (WorkerLost, OSError) as error:
                cause = str(error)
                continue
            if outcome.passed:
                return
            cause = f"a known-good program ended as {outcome.status}: {outcome.message}"
            _drop_worker(slot)
        raise HarnessError(f"the sandbox does not work: {cause}")

    def _compared(self, trial: Outcome) -> Outcome:
        with self._lock:
            if trial.passed and self._trial_output is None:
                self._trial_output = trial.stdout
        if not trial.passed or trial.stdout == self._trial_output:
            return trial
        message = f"workers differ in what they can give a program: {trial.stdout.decode().strip()}"
        return Outcome(status=Status.HARNESS_ERROR, message=message)

    def _exchange(self, slot: _Slot, job: Job | Build) -> dict[str, Any]:
        assert slot.worker is not None
        try:
            self.require_open()
            reply = slot.worker.exchange(to_request(job, slot.held, self._core_for(slot)))
            if "has_forgotten" in reply:
                slot.held = Held()
                reply = slot.worker.exchange(to_request(job, slot.held, self._core_for(slot)))
            if "fault" in reply:
                raise HarnessError(f"the sandbox failed: {reply['fault']}")
        except BaseException:
            _drop_worker(slot)
            raise
        return reply

    def _core_for(self, slot: _Slot) -> int | None:
        """A few busy workers are better placed by the kernel, which knows what else is running."""
        slot.last_used = time.monotonic()
        if slot.last_used >= self._next_review:
            self._next_review = slot.last_used + _REVIEW_SECONDS
            recently = slot.last_used - _REVIEW_SECONDS
            self._is_saturated = all(
                other.last_used > recently or other not in self._idle for other in self._slots
            )
        return slot.core if self._is_saturated else None


def _drop_worker(slot: _Slot) -> None:
    worker, slot.worker, slot.held = slot.worker, None, Held()
    if worker is not None:
        worker.close()
