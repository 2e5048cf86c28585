"""Gives a Landlock worker a network, a /dev/shm and a /proc of its own, where the host has namespaces for it.

Bubblewrap and Docker make these themselves.
"""

from __future__ import annotations

import fcntl
import os
import signal
import socket
import struct
from typing import Any

from . import kernel
from .grants import HOST_NAME, HOSTS, HOSTS_FILE, SHARED_MEMORY

_MOUNTS, _USERS, _PIDS = 0x00020000, 0x10000000, 0x20000000
_NO_SETUID_DEVICES_OR_PROGRAMS, _BIND, _ALL_PRIVATE = 2 | 4 | 8, 0x1000, 0x4000 | 0x40000
_SET_PARENT_DEATH_SIGNAL = 1
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1


def enter(config: dict[str, Any]) -> list[str]:
    """Returns what the worker now has to itself. The caller may go on as a new process."""
    grants = config["grants"]
    own = ["network"] if "loopback" in grants else []
    if "processes" in grants and _can_cover(SHARED_MEMORY, [config["root"], *config["readable"]]):
        own.append("shm")
    # Root needs no user namespace. A container may forbid a new /proc and allow the rest.
    for attempt in ([*own, "proc"], own) if "processes" in grants else (own,):
        for users in (0, _USERS):
            if attempt and _works(attempt, users, config["root"]):
                _enter(attempt, users, config["root"])
                return attempt
    return []


def _can_cover(folder: str, needed: list[str]) -> bool:
    real = os.path.realpath(folder)
    return os.path.isdir(real) and not any(os.path.realpath(path).startswith(f"{real}/") for path in needed)


def _works(own: list[str], users: int, root: str) -> bool:
    """Tried in a child, since a process that gets half-way cannot go back."""
    pid = os.fork()
    if pid == 0:
        try:
            _enter(own, users, root)
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


def _enter(own: list[str], users: int, root: str) -> None:
    user, group = os.geteuid(), os.getegid()
    pids = _PIDS if "proc" in own else 0
    kernel.syscall("unshare", users | pids | _MOUNTS | kernel.NEW_NETWORK_IPC_AND_HOST_NAME)
    if users:
        _write("/proc/self/setgroups", "deny")
        _write("/proc/self/uid_map", f"{user} {user} 1")
        _write("/proc/self/gid_map", f"{group} {group} 1")
    kernel.syscall("mount", None, b"/", None, _ALL_PRIVATE, None)
    if "network" in own:
        _set_up_loopback(root)
    if "shm" in own:
        kernel.syscall(
            "mount", b"shm", SHARED_MEMORY.encode(), b"tmpfs", _NO_SETUID_DEVICES_OR_PROGRAMS, None
        )
    if pids:
        _become_first_process()
        kernel.syscall("mount", b"proc", b"/proc", b"proc", _NO_SETUID_DEVICES_OR_PROGRAMS, None)


def _set_up_loopback(root: str) -> None:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    socket.sethostname(HOST_NAME)
    _write(f"{root}/hosts", HOSTS)
    kernel.syscall("mount", os.fsencode(f"{root}/hosts"), HOSTS_FILE.encode(), None, _BIND, None)


def _become_first_process() -> None:
    """Only a child enters the namespace. Its parent stays outside, for the host to wait for or to kill."""
    if os.fork():
        os.closerange(0, 3)
        os._exit(1 if os.wait()[1] else 0)
    kernel.prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    os.setsid()


def _write(path: str, text: str) -> None:
    with open(path, "w") as file:
        file.write(text)
