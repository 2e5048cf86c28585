"""Changes modes and times on a confined caller's behalf, since Landlock does not govern those calls.

The caller's own call never runs. Its path is copied and opened once, and that open file is both checked and
changed, so nothing that the caller does meanwhile can turn the change on a file outside the work folder.
"""

from __future__ import annotations

import ctypes
import errno
import os
import stat
from typing import Sequence

from . import folder, kernel
from .caller import WORKING_FOLDER, Caller

_NO_FOLLOW, _EMPTY_PATH = 0x100, 0x1000
_TWO_TIMES_BYTES = 32
_WITHOUT_SETUID_AND_SETGID = 0o1777
# How the C library names a file that it has opened without following a link.
_OWN_DESCRIPTORS = b"/proc/self/fd/"
# The arguments of each call.
_CALLS = {
    "chmod": ("path", "mode"),
    "fchmod": ("file", "mode"),
    "fchmodat": ("file", "path", "mode"),
    "fchmodat2": ("file", "path", "mode", "flags"),
    "utimensat": ("file", "path", "times", "flags"),
    "chown": ("path", "user", "group"),
    "lchown": ("path", "user", "group"),
    "fchown": ("file", "user", "group"),
    "fchownat": ("file", "path", "user", "group", "flags"),
}


def perform(call: str, registers: Sequence[int], caller: Caller, work_folder: str) -> None:
    """Raises the OSError that the caller is to get."""
    given = {
        name: value if name in ("path", "times") else ctypes.c_int(value).value
        for name, value in zip(_CALLS[call], registers)
    }
    flags = given.get("flags", _NO_FOLLOW if call == "lchown" else 0)
    times = caller.read(given["times"], _TWO_TIMES_BYTES) if given.get("times") else None
    path = caller.read_path(given["path"]) if given.get("path") else None
    target = _open(caller, given.get("file", WORKING_FOLDER), path, flags)
    try:
        caller.confirm()
        # This name leads to the open file itself, even if that is a link.
        name = folder.name_if_inside(work_folder, target)
        if "times" in given:
            kernel.syscall("utimensat", WORKING_FOLDER, name.encode(), times, 0)
        elif "mode" in given:
            if stat.S_ISLNK(os.fstat(target).st_mode):
                raise OSError(errno.EOPNOTSUPP, "a link has no mode")
            os.chmod(name, given["mode"] & _WITHOUT_SETUID_AND_SETGID)
        # Archivers that run as root give each file to its owner, who has it already.
        elif given["user"] not in (-1, os.getuid()) or given["group"] not in (-1, os.getgid()):
            raise OSError(errno.EPERM, "a file cannot be given away")
    finally:
        os.close(target)


def _open(caller: Caller, start: int, path: bytes | None, flags: int) -> int:
    if path is None or (not path and flags & _EMPTY_PATH):
        return caller.file(start)
    if path.startswith(_OWN_DESCRIPTORS) and path[len(_OWN_DESCRIPTORS) :].isdigit() and len(path) < 20:
        return caller.file(int(path[len(_OWN_DESCRIPTORS) :]))
    base = caller.file(WORKING_FOLDER if path.startswith(b"/") else start)
    try:
        return os.open(path, os.O_PATH | (os.O_NOFOLLOW if flags & _NO_FOLLOW else 0), dir_fd=base)
    finally:
        os.close(base)
