"""Answers the kernel when a confined process wants to start another, start a thread or send a signal.

This is how processes are counted exactly, for root too, whom the resource limit does not bind. A call is
let through on its register values alone, which the caller cannot change while it waits. One that names a file is
never let through: see `file_modes`.
"""

from __future__ import annotations

import ctypes
import errno
import fcntl
import functools
import struct
from contextlib import suppress

from . import file_modes, processes
from .caller import Caller
from .seccomp import ANSWER, CLONE_THREAD, CONTINUE, FILE_MODES, SEND_ANSWER, SIGNALS
from .syscalls import NUMBERS

MAX_THREADS = 128

_RECEIVE = 0xC0502100
# By its first number, which every kernel knows.
_IS_WAITING = 0x80082102
_QUESTION = struct.Struct("QIIiIQ6Q")
_SIGNAL_NUMBERS = {NUMBERS.get(name) for name in SIGNALS}
_FILE_MODE_CALLS = {NUMBERS.get(name): name for name in FILE_MODES}
_ACTION = struct.Struct("QQ")
_DEFAULT_OR_IGNORE, _RESTART = (0, 1), 0x10000000


class Gate:
    def __init__(self, listener: int | None, work_folder: str) -> None:
        self.listener = listener
        self._folder = work_folder
        self.servers: set[int] = set()
        self.tester: int | None = None
        self.compiler: int | None = None
        self.started = 0
        self.refused = False
        self._allowance = 0
        self._counts_the_living = False
        self._last_start: tuple[int, int | None] | None = None

    @property
    def harness(self) -> set[int]:
        """The confined processes that are ours and not the program's."""
        return {*self.servers, *filter(None, (self.tester, self.compiler))}

    def admit(self, child_processes: int, *, at_once: bool = False) -> None:
        """Begin the count for the next program: of all that it starts, or of those that it has at once."""
        self._allowance = child_processes
        self._counts_the_living = at_once
        self._last_start = None
        self.started = 0
        self.refused = False

    def answer(self) -> None:
        """Answer the one question that is waiting. It lapses if its asker is interrupted or killed."""
        assert self.listener is not None
        with suppress(FileNotFoundError, InterruptedError):
            question = bytearray(_QUESTION.size)
            fcntl.ioctl(self.listener, _RECEIVE, question)
            ticket, thread, _, number, _, _, *registers = _QUESTION.unpack(question)
            error, goes_on = 0, True
            if number in _FILE_MODE_CALLS:
                error, goes_on = self._change_file(number, registers, self._caller(thread, ticket)), False
            elif number == NUMBERS["rt_sigaction"]:
                _have_calls_restart(self._caller(thread, ticket), action=registers[1])
            elif thread not in self.servers:
                error = self._objection(thread, number, ctypes.c_int(registers[0]).value)
            flags = CONTINUE if goes_on and not error else 0
            fcntl.ioctl(self.listener, SEND_ANSWER, ANSWER.pack(ticket, 0, -error, flags))

    def _caller(self, thread: int, ticket: int) -> Caller:
        assert self.listener is not None
        confirm = functools.partial(fcntl.ioctl, self.listener, _IS_WAITING, struct.pack("Q", ticket))
        return Caller(thread, processes.process_of(thread) or thread, confirm)

    def _change_file(self, number: int, registers: list[int], caller: Caller) -> int:
        try:
            file_modes.perform(_FILE_MODE_CALLS[number], registers, caller, self._folder)
        except OSError as error:
            return error.errno or errno.EPERM
        return 0

    def _objection(self, thread: int, number: int, first_argument: int) -> int:
        asker = processes.process_of(thread)
        if asker is None or number == NUMBERS["prctl"]:
            return errno.EPERM
        if number in _SIGNAL_NUMBERS:
            return self._objection_to_signal(asker, first_argument)
        if number == NUMBERS["clone"] and first_argument & CLONE_THREAD:
            if len(processes.threads(asker)) < MAX_THREADS:
                return 0
        elif asker != self.tester and self._count_start(thread):
            return 0
        self.refused |= asker != self.tester
        return errno.EAGAIN

    def _count_start(self, thread: int) -> bool:
        """Whether it is allowed. A fork that a signal has interrupted is asked for again, and counts once."""
        if not self._allowance:
            return False
        newest = processes.newest_pid()
        if newest is None or self._last_start != (thread, newest):
            if self.started >= self._allowance and self._counts_the_living:
                # Never 0, which would say that there is no process to look for.
                self.started = max(len(processes.session_members(excluding=self.harness)) - 1, 1)
            if self.started >= self._allowance:
                return False
            self.started += 1
        self._last_start = (thread, newest)
        return True

    def _objection_to_signal(self, asker: int, target_thread: int) -> int:
        if target_thread <= 0:
            return errno.EPERM
        target = processes.process_of(target_thread)
        if target is None:
            return errno.ESRCH
        is_allowed = target == asker or (
            asker != self.tester and target in processes.session_members(excluding=self.harness)
        )
        return 0 if is_allowed else errno.EPERM


def _have_calls_restart(caller: Caller, action: int) -> None:
    """Otherwise a shell's fork fails if another of its children ends while the fork is waiting at the gate."""
    with suppress(OSError):
        handler, flags = _ACTION.unpack(caller.read(action, _ACTION.size))
        if handler not in _DEFAULT_OR_IGNORE and not flags & _RESTART:
            caller.write(action, _ACTION.pack(handler, flags | _RESTART))
