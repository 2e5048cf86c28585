"""All that a job can leave something in: its folder and, in an equipped worker, shared memory and ports."""

from __future__ import annotations

import os
import stat
from contextlib import ExitStack
from typing import Any, Iterable

from . import folder
from .grants import SHARED_MEMORY

# Opening a locked folder for a moment could show in the program, so one that is locked briefly is left alone.
_LOOKS_FOR_EACH_UNLOCKING = 10
_SOCKET_COUNTS = ("inuse", "tw")


class Space:
    def __init__(self, config: dict[str, Any]) -> None:
        self.folder: str = config["folder"]
        self._folders = [self.folder, SHARED_MEMORY] if "shm" in config["own"] else [self.folder]
        self._has_modes = "file_modes" in config["grants"]
        self._has_network = "network" in config["own"]
        self._mode = stat.S_IMODE(os.stat(self.folder).st_mode)
        self._locked_looks = 0

    def exceeds(self, limit: int, writers: Iterable[int] = ()) -> bool:
        """With no `writers`, the job has ended."""
        if not self._has_modes:
            return folder.exceeds(self._folders, limit, writers)
        is_due = not writers or self._locked_looks >= _LOOKS_FOR_EACH_UNLOCKING
        locked: list[str] = []
        with ExitStack() as relocking:

            def on_locked(path: str) -> bool:
                locked.append(path)
                if is_due:
                    self._unlock(path, relocking)
                return is_due

            is_over = folder.exceeds(self._folders, limit, writers, on_locked)
        if locked:
            self._locked_looks = 0 if is_due else self._locked_looks + 1
        return is_over

    def reclaim(self) -> bool:
        """Undo what a job that has ended did to the folder itself, and say whether it left any file."""
        if self._has_modes:
            os.chmod(self.folder, self._mode)
            os.utime(self.folder)
            self._locked_looks = 0
        return any(map(os.listdir, self._folders))

    def empty(self) -> None:
        for path in self._folders:
            folder.empty(path)

    def has_ports_in_use(self) -> bool:
        """A closed connection holds its port for a minute. Only a new network is rid of it."""
        if not self._has_network:
            return False
        words: list[str] = []
        for path in filter(os.path.exists, ("/proc/net/sockstat", "/proc/net/sockstat6")):
            with open(path) as counts:
                words += counts.read().split()
        return not words or any(
            name in _SOCKET_COUNTS and count != "0" for name, count in zip(words, words[1:])
        )

    def _unlock(self, path: str, relocking: ExitStack) -> None:
        """The program changes modes only through this process, so none of its changes is overwritten."""
        descriptor = os.open(path, os.O_PATH | os.O_DIRECTORY | os.O_NOFOLLOW)
        relocking.callback(os.close, descriptor)
        name = folder.name_if_inside(self.folder, descriptor)
        mode = stat.S_IMODE(os.fstat(descriptor).st_mode)
        if mode & stat.S_IRWXU == stat.S_IRWXU:
            raise PermissionError(path)
        os.chmod(name, mode | stat.S_IRWXU)
        relocking.callback(os.chmod, name, mode)
