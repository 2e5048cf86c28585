"""Answers the kernel when a confined process wants to start another, start a thread or send a signal.

This is how processes are counted exactly, for root too, whom the resource limit does not bind. Each answer
rests on register values alone, which the caller cannot change while it waits.
"""

from __future__ import annotations

import errno
import fcntl
import struct
from contextlib import suppress

from . import processes
from .seccomp import CLONE_THREAD, SIGNALS
from .syscalls import NUMBERS

MAX_THREADS = 128

_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_QUESTION = struct.Struct("QIIiIQi44x")
_ANSWER = struct.Struct("QqiI")
_CONTINUE = 1
_SIGNAL_NUMBERS = {NUMBERS.get(name) for name in SIGNALS}


class Gate:
    def __init__(self, listener: int | None) -> None:
        self.listener = listener
        self.servers: set[int] = set()
        self.tester: int | None = None
        self.started = 0
        self.refused = False
        self._allowance = 0

    @property
    def harness(self) -> set[int]:
        """The confined processes that are ours and not the program's."""
        return self.servers if self.tester is None else {*self.servers, self.tester}

    def admit(self, child_processes: int) -> None:
        """Begin the count for the next program."""
        self._allowance = child_processes
        self.started = 0
        self.refused = False

    def answer(self) -> None:
        """Answer the one question that is waiting. It lapses if its asker is interrupted or killed."""
        assert self.listener is not None
        with suppress(FileNotFoundError, InterruptedError):
            question = bytearray(_QUESTION.size)
            fcntl.ioctl(self.listener, _RECEIVE, question)
            ticket, thread, _, number, _, _, first_argument = _QUESTION.unpack(question)
            error = 0 if thread in self.servers else self._objection(thread, number, first_argument)
            fcntl.ioctl(self.listener, _SEND, _ANSWER.pack(ticket, 0, -error, 0 if error else _CONTINUE))

    def _objection(self, thread: int, number: int, first_argument: int) -> int:
        asker = processes.process_of(thread)
        if asker is None or number == NUMBERS["prctl"]:
            return errno.EPERM
        if number in _SIGNAL_NUMBERS:
            return 0 if self._may_signal(asker, first_argument) else errno.EPERM
        if number == NUMBERS["clone"] and first_argument & CLONE_THREAD:
            if len(processes.threads(asker)) < MAX_THREADS:
                return 0
        elif asker != self.tester and self.started < self._allowance:
            self.started += 1
            return 0
        self.refused |= asker != self.tester
        return errno.EAGAIN

    def _may_signal(self, asker: int, target_thread: int) -> bool:
        target = processes.process_of(target_thread) if target_thread > 0 else None
        if target is None or target == asker:
            return target == asker
        return asker != self.tester and target in processes.session_members(excluding=self.harness)
