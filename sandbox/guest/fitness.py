"""Whether a process that has imported libraries can be forked safely, and its children be kept apart."""

from __future__ import annotations

import os
import resource
import time
from contextlib import suppress

# A thread that an import used may still be ending.
_THREAD_CHECKS, _PAUSE_SECONDS = 300, 0.01
_LINKS_OF_A_FOLDER = 2


def open_descriptors() -> set[int]:
    found = set()
    for descriptor in range(resource.getrlimit(resource.RLIMIT_NOFILE)[0]):
        with suppress(OSError):
            os.fstat(descriptor)
            found.add(descriptor)
    return found


def is_fit(descriptors_before: set[int]) -> bool:
    """A thread would be missing in each child. An open file or shared memory would join one child to the next."""
    return _is_one_thread() and open_descriptors() <= descriptors_before and not _shares_memory()


def _is_one_thread() -> bool:
    for _ in range(_THREAD_CHECKS):
        # Unlike a listing, this is allowed where /proc cannot be read.
        if os.stat("/proc/self/task").st_nlink <= _LINKS_OF_A_FOLDER + 1:
            return True
        time.sleep(_PAUSE_SECONDS)
    return False


def _shares_memory() -> bool:
    try:
        with open("/proc/self/maps", "rb") as maps:
            return any(line.split()[1] in (b"rw-s", b"rwxs") for line in maps)
    except PermissionError:
        return False  # a worker that has only numpy and the standard library
