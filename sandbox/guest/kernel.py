"""Linux calls that the standard library lacks. Each raises OSError when it fails."""

from __future__ import annotations

import ctypes
import errno
import os
import resource
import struct
from contextlib import suppress

from .syscalls import MACHINE, NUMBERS

SET_DUMPABLE = 4
SET_NO_NEW_PRIVILEGES = 38
NEW_NETWORK_IPC_AND_HOST_NAME = 0x40000000 | 0x08000000 | 0x04000000

_SET_CHILD_SUBREAPER = 36
_CAPABILITIES_VERSION_3 = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)
_syscall = _libc.syscall
_syscall.restype = ctypes.c_long
_prctl = _libc.prctl
_prctl.argtypes = [ctypes.c_int] + [ctypes.c_ulong] * 4


def syscall(name: str, *arguments: int | bytes | None) -> int:
    if name not in NUMBERS:
        raise OSError(errno.ENOSYS, f"{name}: {MACHINE} is not supported")
    words = [ctypes.c_long(item) if isinstance(item, int) else item for item in (NUMBERS[name], *arguments)]
    return _checked(name, _syscall(*words))


def prctl(option: int, value: int) -> None:
    _checked("prctl", _prctl(option, value, 0, 0, 0))


def adopt_orphans() -> None:
    """So that they are reaped inside this worker. Older gVisor cannot, but there it is alone in its container."""
    with suppress(OSError):
        prctl(_SET_CHILD_SUBREAPER, 1)


def drop_privileges() -> None:
    """Give up every capability, for good: root keeps its user id, but none of its powers."""
    prctl(SET_NO_NEW_PRIVILEGES, 1)
    syscall("capset", struct.pack("Ii", _CAPABILITIES_VERSION_3, 0), bytes(24))


def leave_namespaces() -> None:
    """Move to an empty network and IPC space where the host allows it. Nothing depends on this."""
    with suppress(OSError):
        syscall("unshare", NEW_NETWORK_IPC_AND_HOST_NAME)


def release_free_memory() -> None:
    with suppress(AttributeError):  # only glibc has it
        _libc.malloc_trim(0)


def lower_limit(kind: int, value: int) -> None:
    """Set a resource limit that cannot be raised again, or keep the host's if that is lower."""
    value = within_hard_limit(kind, value)
    resource.setrlimit(kind, (value, value))


def within_hard_limit(kind: int, value: int) -> int:
    hard = resource.getrlimit(kind)[1]
    return value if hard == resource.RLIM_INFINITY else min(value, hard)


def _checked(name: str, result: int) -> int:
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{name}: {os.strerror(code)}")
    return result
