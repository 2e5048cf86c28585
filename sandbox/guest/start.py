"""Splits a fresh interpreter into a supervisor and a fork server."""

from __future__ import annotations

import os
import signal
import socket
from typing import Any

from . import fork_server, kernel
from .wire import Channel


def main(config: dict[str, Any]) -> None:
    if config.get("as_grandchild") and os.fork():
        kernel.prctl(kernel.SET_DUMPABLE, 0)
        os.closerange(0, 3)
        os.wait()
        os._exit(0)
    if os.getsid(0) != os.getpid():
        os.setsid()
    _reset_signals()
    try:
        _make_folders(config)
    except OSError as error:
        Channel(1).send({"fault": f"cannot make a work folder: {error}"})
        return
    if config["isolation"] == "landlock" and config["own"] is None and config["grants"]:
        from . import namespaces

        config["own"] = namespaces.enter(config)
    config["own"] = config["own"] or []
    if "network" not in config["own"]:
        config["grants"] = [name for name in config["grants"] if name != "loopback"]
    ours, theirs = socket.socketpair()
    pid = os.fork()
    if pid == 0:
        # Outside any `try`, because a script leaves through these frames.
        ours.close()
        fork_server.start(config, theirs)
    theirs.close()
    # Where /proc is readable, this keeps programs out of the tests in our memory and out of our pipes.
    kernel.prctl(kernel.SET_DUMPABLE, 0)
    # Only now, since all that the fork server holds makes each of its forks slower.
    from .supervisor import supervise

    supervise(config, pid, ours)


def _reset_signals() -> None:
    """Ignored and blocked signals are inherited from the caller, and would change what programs do."""
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    for number in signal.valid_signals() - {signal.SIGPIPE, signal.SIGXFSZ}:
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)


def _make_folders(config: dict[str, Any]) -> None:
    if config["isolation"] == "bubblewrap":
        return  # they are mounts, made already
    os.umask(0o022)
    if not os.path.ismount(config["root"]):
        os.mkdir(config["root"], 0o700)
    for path in filter(None, (config["folder"], config["libraries"], config["cache"])):
        os.mkdir(path, 0o700)
    for name, target in config["links"].items():
        path = os.path.join(config["libraries"], name)
        if "/" in name:
            os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        os.symlink(target, path)
    if config["isolation"] == "container":
        # Only their modes keep a program from planting a library for its tester, and it cannot change those.
        for path in (*(inner for inner, _, _ in os.walk(config["libraries"])), config["root"]):
            os.chmod(path, 0o500)
