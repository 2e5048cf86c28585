"""Passes open files between processes, so that the fork server never reads what is in them."""

from __future__ import annotations

import functools
import os
import socket
import struct
from typing import Sequence

from . import kernel
from .wire import write_all

# By number, because interpreters built against old headers, as conda's are, lack the names.
_CLOSE_ON_EXEC, _ALLOW_SEALING = 1, 2
_ADD_SEALS, _NO_SHRINKING_GROWING_OR_WRITING = 1033, 2 | 4 | 8

_MAX_DESCRIPTORS = 8
_ANCILLARY_BYTES = socket.CMSG_SPACE(4 * _MAX_DESCRIPTORS)
_create_memory_file = getattr(os, "memfd_create", None) or functools.partial(kernel.syscall, "memfd_create")


def send(connection: socket.socket, label: bytes, descriptors: Sequence[int]) -> None:
    """Send one byte that says what the descriptors are for."""
    rights = struct.pack(f"{len(descriptors)}i", *descriptors)
    connection.sendmsg([label], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, rights)] if rights else [])


def receive(connection: socket.socket) -> tuple[bytes, tuple[int, ...]]:
    """The label is empty once the other end is gone."""
    label, ancillary, _, _ = connection.recvmsg(1, _ANCILLARY_BYTES)
    rights = ancillary[0][2] if ancillary else b""
    return label, struct.unpack(f"{len(rights) // 4}i", rights)


def memory_file(content: bytes, *, read_only: bool = False) -> int:
    """A nameless file that holds `content`, positioned at its start."""
    descriptor = _create_memory_file(b"sandbox", _CLOSE_ON_EXEC | _ALLOW_SEALING)
    write_all(descriptor, content)
    os.lseek(descriptor, 0, os.SEEK_SET)
    if read_only:
        kernel.syscall("fcntl", descriptor, _ADD_SEALS, _NO_SHRINKING_GROWING_OR_WRITING)
    return descriptor
