"""Run as a script: waits until its input closes, then kills every process that has a variable in its environment.

The input closes however the run ends, even by SIGKILL. The variable is inherited, so it also finds a daemon
that has left its parent and its process group.
"""

import os
import signal
import sys
from contextlib import suppress

_ROUNDS = 10  # A process may fork while it is being killed.


def reap(mark: str) -> None:
    import psutil

    for _ in range(_ROUNDS):
        marked = [each for each in psutil.process_iter(["environ"]) if mark in (each.info["environ"] or ())]
        if not marked:
            return
        for process in marked:
            with suppress(psutil.Error, OSError):
                if hasattr(os, "killpg"):
                    # Its group may hold a child that has cleared its environment.
                    os.killpg(os.getpgid(process.pid), signal.SIGKILL)
                process.kill()


if __name__ == "__main__":
    sys.stdin.buffer.read()
    reap(sys.argv[1])
