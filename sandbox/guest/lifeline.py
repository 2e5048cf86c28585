"""Has the kernel kill all of a worker's processes the moment its supervisor dies, however that happens."""

from __future__ import annotations

import fcntl
import os
import signal
import socket

_SET_SIGNAL = 10


def hold() -> None:
    """Keep both ends of a socket pair, each set to kill our process group when the other closes.

    Unlike a parent-death signal this reaches grandchildren, and costs a child nothing. Call it after forking.
    """
    for end in socket.socketpair():
        descriptor = end.detach()
        fcntl.fcntl(descriptor, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(descriptor, _SET_SIGNAL, signal.SIGKILL)
        fcntl.fcntl(descriptor, fcntl.F_SETFL, os.O_ASYNC)
