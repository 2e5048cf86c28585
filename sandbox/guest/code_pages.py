"""Makes forks cheaper by moving the interpreter's machine code from its files into plain memory.

A child does not inherit the page tables of a mapped file, so it would fault in each part of the interpreter that
it runs, and undo all that as it ends. It does inherit those of plain memory, where one huge page takes one entry.
"""

from __future__ import annotations

import ctypes
from typing import Iterator

from .syscalls import MACHINE

_HUGE_PAGE = 2**21
_READ_AND_WRITE, _READ_AND_RUN = 1 | 2, 1 | 4
_PRIVATE_AND_ANONYMOUS = 0x02 | 0x20
_USE_HUGE_PAGES = 14
_MOVE_TO_ADDRESS = 1 | 2
_MAX_BYTES = 64 * 2**20

_libc = ctypes.CDLL(None)
_address, _size, _number = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
_libc.mmap.restype = _libc.mremap.restype = ctypes.c_ssize_t
_libc.mmap.argtypes = [_address, _size, _number, _number, _number, ctypes.c_long]
_libc.mremap.argtypes = [_address, _size, _size, _number, _address]
_libc.madvise.argtypes = _libc.mprotect.argtypes = [_address, _size, _number]
_libc.munmap.argtypes = [_address, _size]


def move_into_memory() -> None:
    """Where the host refuses a step, the code stays where it is."""
    if MACHINE != "x86_64":  # others keep their instruction caches by rules that this has not been tried with
        return
    for start, end in list(_stretches_of_code()):
        size = end - start
        room = _libc.mmap(None, size + _HUGE_PAGE, _READ_AND_WRITE, _PRIVATE_AND_ANONYMOUS, -1, 0)
        if room == -1:
            return
        # Huge pages survive the move only if they are aligned alike in both places.
        copy = room + (start - room) % _HUGE_PAGE
        _libc.munmap(room, copy - room)
        _libc.munmap(copy + size, room + _HUGE_PAGE - copy)
        _libc.madvise(copy, size, _USE_HUGE_PAGES)
        ctypes.memmove(copy, start, size)
        is_runnable = _libc.mprotect(copy, size, _READ_AND_RUN) == 0
        if not is_runnable or _libc.mremap(copy, size, size, _MOVE_TO_ADDRESS, start) != start:
            _libc.munmap(copy, size)
            return


def _stretches_of_code() -> Iterator[tuple[int, int]]:
    """Each unbroken, read-only stretch of one file that has machine code in it."""
    with open("/proc/self/maps", "rb") as maps:
        mappings = [line.split() for line in maps]
    start = end = 0
    file, has_code = b"0", False
    for span, rights, _, _, inode, *_ in mappings:
        low, high = (int(bound, 16) for bound in span.split(b"-"))
        is_constant = rights in (b"r--p", b"r-xp") and inode != b"0"
        if not (is_constant and inode == file and low == end):
            if has_code and end - start <= _MAX_BYTES:
                yield start, end
            start, has_code = low, False
        file, end = inode if is_constant else b"0", high
        has_code |= is_constant and rights == b"r-xp"
