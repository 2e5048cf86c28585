"""The one folder that a program can write to: measuring it, and emptying it for the next."""

from __future__ import annotations

import errno
import os
import stat
from contextlib import suppress
from typing import Callable, Iterable, Sequence

# What the file system spends on an entry, so that a flood of empty files counts too.
ENTRY_BYTES = 4096
_NEARLY_FULL_BYTES = 2**20


def exceeds(
    folders: Sequence[str], limit: int, writers: Iterable[int], unlock: Callable[[str], bool] | None = None
) -> bool:
    """Whether the folders hold more than `limit` bytes, with the deleted files that `writers` keep open.

    `unlock` is given each folder that cannot be read, and says whether to try it again or to leave it out.
    """
    used = _deleted_bytes(folders, writers)
    pending = list(folders)
    while pending and used <= limit:
        path = pending.pop()
        try:
            try:
                used += _bytes_in(path, pending, limit - used)
            except PermissionError:
                if unlock is None:
                    raise
                if unlock(path):
                    pending.append(path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True  # too deep, or made unreadable: it could hide any amount
    return used > limit


def name_if_inside(folder: str, descriptor: int) -> str:
    """A name that leads to that very file, whatever is renamed meanwhile. Raises unless it lies in `folder`.

    No file can be moved or linked into the folder from outside.
    """
    name = f"/proc/self/fd/{descriptor}"
    if not f"{os.readlink(name)}/".startswith(f"{folder}/"):
        raise PermissionError(errno.EPERM, "outside the work folder")
    return name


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


def _bytes_in(folder: str, inner_folders: list[str], enough: int) -> int:
    used = 0
    with os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                used += max(entry.stat(follow_symlinks=False).st_size, ENTRY_BYTES)
            if entry.is_dir(follow_symlinks=False):
                inner_folders.append(entry.path)
            if used > enough:
                break
    return used


def _deleted_bytes(folders: Sequence[str], writers: Iterable[int]) -> int:
    sizes = {}
    for pid in writers:
        with suppress(OSError):
            devices = [os.stat(folder).st_dev for folder in folders]
            for name in os.listdir(f"/proc/{pid}/fd"):
                with suppress(FileNotFoundError):
                    file = os.stat(f"/proc/{pid}/fd/{name}")
                    if file.st_nlink == 0 and file.st_dev in devices:
                        sizes[file.st_dev, file.st_ino] = file.st_size
    return sum(sizes.values())
