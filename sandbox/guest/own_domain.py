"""A Landlock domain for one child of an equipped worker's fork server.

Libraries read /proc/self, which is another folder for each child. So the fork server may read all of /proc, and
each child gives up the rest before it runs anything. Children in different domains cannot inspect each other.
"""

from __future__ import annotations

import os
from typing import Any, Iterable

from . import landlock

_ABOUT_THE_HOST = ("cpuinfo", "filesystems", "loadavg", "meminfo", "stat", "uptime", "version", "vmstat")
# Not the whole folder, which also tells of the host's mounts and connections.
_ABOUT_ITSELF = ("cmdline", "fd", "maps", "stat", "statm", "status")


class OwnDomain:
    def __init__(self, config: dict[str, Any], granted: Iterable[str]) -> None:
        """`granted` are the paths that the fork server can reach."""
        if "proc" in config["own"]:
            self._kept, self._own_files = ["/"], []
            return
        tops = {"/" + os.path.realpath(path).split("/")[1] for path in granted} - {"/", "/proc"}
        self._kept = [*tops, *filter(os.path.exists, (f"/proc/{name}" for name in _ABOUT_THE_HOST))]
        self._own_files = [f"/proc/self/{name}" for name in _ABOUT_ITSELF]
        _hold(path for path in self._kept if path.startswith("/proc/"))

    def enter(self) -> None:
        _hold(self._own_files)
        landlock.narrow_reading(self._kept + self._own_files)


def _hold(paths: Iterable[str]) -> None:
    """The kernel may forget a file of /proc that nobody has open, and the rule for it with it."""
    for path in paths:
        os.open(path, os.O_PATH)
