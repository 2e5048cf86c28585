"""Runs our commands as a user would, and watches the processes they start."""

import json
import os
import socket
import subprocess
import sys
import time
import uuid

import psutil

from tests.outside import ROOT

CODEEVAL = [sys.executable, "-m", "codeeval"]


def codeeval(*arguments, before=(), env=None, **options):
    return subprocess.run(
        [*before, *CODEEVAL, *map(str, arguments)],
        capture_output=True,
        text=True,
        env={**os.environ, "PYTHONPATH": str(ROOT), **(env or {})},
        **options,
    )


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def read_rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def eventually(condition, seconds=60):
    deadline, pause = time.monotonic() + seconds, 0.01
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause)
        # Looking through every process is costly, and slows what is waited for.
        pause = min(2 * pause, 0.15)
    return result


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def named(name, under=None):
    """Our living descendants that gave themselves this name with `take_name`."""
    found = []
    for process in psutil.Process(under).children(recursive=True):
        try:
            if process.name() == name and is_alive(process):
                found.append(process)
        except psutil.NoSuchProcess:
            continue
    return found


def take_name(name):
    return f"import ctypes; ctypes.CDLL(None).prctl(15, b{name!r}, 0, 0, 0)"


def unique_name():
    return uuid.uuid4().hex[:15]


def waits(name):
    """A line of code that takes a name, and then waits for SIGUSR1."""
    block = "import signal; signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])"
    return f"{block}; {take_name(name)}; signal.sigwait([signal.SIGUSR1])"


def waiting(name, but=None):
    """The process of that name, wherever on this machine it comes to run."""
    return eventually(lambda: [process for process in named(name, under=1) if process != but], 120)[0]


def closed_port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return free.getsockname()[1]
