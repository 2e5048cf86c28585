"""The memory and files of a thread that is waiting at the gate.

/proc does not show them if the thread is not dumpable. The calls that still can are forbidden in most containers.
"""

from __future__ import annotations

import ctypes
import errno
import os
import struct
from typing import Callable

from . import kernel

WORKING_FOLDER = -100
_PATH_BYTES = _PAGE_BYTES = 4096


class Caller:
    def __init__(self, thread: int, process: int, confirm: Callable[[], object]) -> None:
        """`confirm` raises OSError if the thread has stopped waiting, when its number may be another's."""
        self._thread = thread
        self._process = process
        self.confirm = confirm

    def read(self, address: int, size: int) -> bytes:
        if not 0 < address < 2**62:
            raise OSError(errno.EFAULT, "bad address")
        try:
            with open(f"/proc/{self._thread}/mem", "rb", buffering=0) as memory:
                data = os.pread(memory.fileno(), size, address)
        except PermissionError:
            room = ctypes.create_string_buffer(size)
            count = self._copy("process_vm_readv", room, address)
            data = room.raw[:count]
        if len(data) < size:
            raise OSError(errno.EFAULT, "bad address")
        return data

    def read_path(self, address: int) -> bytes:
        path = b""
        while b"\0" not in path and len(path) < _PATH_BYTES:
            start = address + len(path)
            path += self.read(start, _PAGE_BYTES - start % _PAGE_BYTES)  # the next page may not be there
        return path.partition(b"\0")[0]

    def write(self, address: int, data: bytes) -> None:
        try:
            with open(f"/proc/{self._thread}/mem", "r+b", buffering=0) as memory:
                self.confirm()
                os.pwrite(memory.fileno(), data, address)
        except OSError as error:
            if error.errno != errno.EROFS:
                raise
            # This is bubblewrap's /proc, where every number belongs to the worker.
            self.confirm()
            self._copy("process_vm_writev", ctypes.create_string_buffer(data, len(data)), address)

    def file(self, descriptor: int) -> int:
        """A new descriptor for what one of the caller's stands for."""
        if descriptor == WORKING_FOLDER:
            return os.open(f"/proc/{self._thread}/cwd", os.O_PATH)
        try:
            return os.open(f"/proc/{self._thread}/fd/{descriptor}", os.O_PATH)
        except FileNotFoundError:
            raise OSError(errno.EBADF, "bad descriptor") from None
        except PermissionError:
            process = kernel.syscall("pidfd_open", self._process, 0)
        try:
            return kernel.syscall("pidfd_getfd", process, descriptor, 0)
        finally:
            os.close(process)

    def _copy(self, call: str, buffer: ctypes.Array[ctypes.c_char], address: int) -> int:
        ours, theirs = (
            struct.pack("PN", start, len(buffer)) for start in (ctypes.addressof(buffer), address)
        )
        return kernel.syscall(call, self._thread, ours, 1, theirs, 1, 0)
