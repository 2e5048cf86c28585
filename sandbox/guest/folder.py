"""The one folder that a program can write to: measuring it, and emptying it for the next."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from typing import Iterable

# What the file system spends on an entry, so that a flood of empty files counts too.
ENTRY_BYTES = 4096
_NEARLY_FULL_BYTES = 2**20


def exceeds(folder: str, limit: int, writers: Iterable[int] = ()) -> bool:
    """Whether the folder holds more than `limit` bytes, with the deleted files that `writers` keep open."""
    used = _deleted_bytes(folder, writers)
    pending = [folder]
    while pending and used <= limit:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):
                        used += max(entry.stat(follow_symlinks=False).st_size, ENTRY_BYTES)
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True  # too deep, or made unreadable: it could hide any amount
    return used > limit


def disk_is_full(folder: str) -> bool:
    disk = os.statvfs(folder)
    return disk.f_blocks > 0 and disk.f_bavail * disk.f_frsize < _NEARLY_FULL_BYTES


def empty(folder: str) -> None:
    """Remove all that is inside, however deep and whatever its modes. Its writers must be dead."""
    pending = os.listdir(folder)
    while pending:
        path = os.path.join(folder, pending.pop())
        if _unlink_or_unlock(path):
            continue
        for name in os.listdir(path):
            inner = os.path.join(path, name)
            if not _unlink_or_unlock(inner):
                # Moving each folder to the top keeps every path short.
                pending.append(os.urandom(12).hex())
                os.rename(inner, os.path.join(folder, pending[-1]))
        os.rmdir(path)


def remove(folder: str) -> None:
    with suppress(OSError):
        empty(folder)
        os.rmdir(folder)


def _unlink_or_unlock(path: str) -> bool:
    """Remove a file and return True, or make a folder accessible and return False."""
    if stat.S_ISDIR(os.lstat(path).st_mode):
        os.chmod(path, 0o700)
        return False
    os.unlink(path)
    return True


def _deleted_bytes(folder: str, writers: Iterable[int]) -> int:
    sizes = {}
    for pid in writers:
        with suppress(OSError):
            device = os.stat(folder).st_dev
            for name in os.listdir(f"/proc/{pid}/fd"):
                with suppress(FileNotFoundError):
                    file = os.stat(f"/proc/{pid}/fd/{name}")
                    if file.st_nlink == 0 and file.st_dev == device:
                        sizes[file.st_ino] = file.st_size
    return sum(sizes.values())
