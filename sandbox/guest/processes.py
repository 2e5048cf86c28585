"""What the supervisor can see of other processes. One that has just gone reads as using nothing."""

from __future__ import annotations

import os
import signal
import time
from contextlib import suppress
from typing import Container

_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
_STATE, _CHILDREN_USER_TICKS, _CHILDREN_SYSTEM_TICKS = 0, 13, 14
_OWN_MEMORY = (b"RssAnon:", b"RssShmem:", b"VmSwap:")


def cpu_seconds(pid: int) -> float:
    """The CPU time of all the threads of a process, which may have exited but not been reaped."""
    try:
        return time.clock_gettime(~pid << 3 | 2)  # the kernel's name for a process's clock
    except OSError:
        return 0.0


def reaped_cpu_seconds(pid: int) -> float:
    fields = _stat(f"/proc/{pid}/stat")
    if not fields:
        return 0.0
    return (int(fields[_CHILDREN_USER_TICKS]) + int(fields[_CHILDREN_SYSTEM_TICKS])) / _TICKS_PER_SECOND


def mapped_bytes(pid: int) -> int:
    with open(f"/proc/{pid}/statm", "rb") as sizes:
        return int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")


def resident_bytes(pid: int) -> int:
    """Without the files that it has mapped, which the kernel can drop."""
    with suppress(OSError), open(f"/proc/{pid}/status", "rb") as status:
        return 1024 * sum(int(line.split()[1]) for line in status if line.startswith(_OWN_MEMORY))
    return 0


def threads(pid: int) -> list[str]:
    try:
        return os.listdir(f"/proc/{pid}/task")
    except OSError:
        return []


def is_working(pid: int) -> bool:
    """Whether a thread is running, or waiting for a CPU or the disk."""
    return any(state in (b"R", b"D") for state in _states(pid))


def process_of(thread: int) -> int | None:
    with suppress(OSError, IndexError), open(f"/proc/{thread}/status", "rb") as status:
        return int(status.read().split(b"\nTgid:")[1].split()[0])
    return None


def newest_pid() -> int | None:
    """The number that was last given to a process or a thread."""
    with suppress(OSError, ValueError), open("/proc/sys/kernel/ns_last_pid", "rb") as number:
        return int(number.read())
    return None


def in_our_session(pid: int) -> bool:
    try:
        return os.getsid(pid) == os.getpid()
    except OSError:
        return False


def session_members(excluding: Container[int]) -> list[int]:
    """The processes that descend from this supervisor. A confined one cannot leave the session."""
    pids = (int(name) for name in os.listdir("/proc") if name.isdigit())
    return [pid for pid in pids if pid != os.getpid() and pid not in excluding and in_our_session(pid)]


def kill(pid: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


def kill_session_members(excluding: Container[int]) -> None:
    """Return only when they are all dead, those that were being forked meanwhile too."""
    dead: set[int] = set()
    while True:
        members = [pid for pid in session_members(excluding) if pid not in dead]
        if not members:
            return
        for pid in members:
            kill(pid)
        time.sleep(0.001)
        dead.update(pid for pid in members if all(state in (b"Z", b"X") for state in _states(pid)))


def _states(pid: int) -> list[bytes]:
    return [
        fields[_STATE] for fields in (_stat(f"/proc/{pid}/task/{tid}/stat") for tid in threads(pid)) if fields
    ]


def _stat(path: str) -> list[bytes]:
    """The fields after the name, which may itself hold spaces and brackets."""
    try:
        with open(path, "rb", buffering=0) as stat:
            return stat.read(4096).rpartition(b")")[2].split()
    except OSError:
        return []
