"""Puts a script's files into its folder, and reads others back once all its processes are dead.

The supervisor is not confined, so it walks a path one name at a time and follows no link. The host has
checked the paths: they are relative, and hold no "..".
"""

from __future__ import annotations

import binascii
import errno
import fnmatch
import os
import stat
from contextlib import suppress

_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
# What a program can make of a path. Any other error is the host's.
_NOT_A_FILE = frozenset({errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.EACCES, errno.ENXIO})
# `os.walk` is recursive before Python 3.12.
_MAX_DEPTH = 512


def place(folder: str, files: dict[str, str], *, is_runnable: bool = False) -> None:
    for path, content in files.items():
        mode = 0o755 if is_runnable else 0o644
        with open(_open(folder, path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(binascii.a2b_base64(content))


def fetch_matching(folder: str, patterns: list[str], room: int) -> tuple[dict[str, str], bool]:
    """As `fetch`. A `*` matches slashes too, and folders that nest too deeply do not fit."""
    paths: list[str] = []
    for inner, _, names in os.walk(folder):
        if inner.count("/", len(folder)) > _MAX_DEPTH:
            return {}, False
        paths += (os.path.relpath(os.path.join(inner, name), folder) for name in names)
    wanted = [path for path in paths if any(fnmatch.fnmatchcase(path, pattern) for pattern in patterns)]
    return fetch(folder, wanted, room)


def fetch(folder: str, paths: list[str], room: int) -> tuple[dict[str, str], bool]:
    """Those of `paths` that are regular files, in base64, and whether they all fitted into `room` bytes."""
    files, has_fitted = {}, True
    for path in paths:
        try:
            descriptor = _open(folder, path, os.O_RDONLY | os.O_NONBLOCK)
        except OSError as error:
            if error.errno in _NOT_A_FILE:
                continue
            raise
        found = os.fstat(descriptor)
        if stat.S_ISREG(found.st_mode):
            if found.st_size > room:
                has_fitted = False
            else:
                room -= found.st_size
                with open(descriptor, "rb", closefd=False) as file:
                    files[path] = binascii.b2a_base64(file.read(found.st_size), newline=False).decode()
        os.close(descriptor)
    return files, has_fitted


def _open(folder: str, path: str, flags: int, mode: int = 0) -> int:
    *parents, name = path.split("/")
    current = os.open(folder, _FOLDER)
    try:
        for parent in parents:
            if flags & os.O_CREAT:
                with suppress(FileExistsError):
                    os.mkdir(parent, 0o755, dir_fd=current)
            outer, current = current, os.open(parent, _FOLDER, dir_fd=current)
            os.close(outer)
        return os.open(name, flags | os.O_NOFOLLOW, mode, dir_fd=current)
    finally:
        os.close(current)
