"""Confines itself once, then forks a child for each request. It never reads a job, so no child inherits one."""

from __future__ import annotations

import gc
import os
import resource
import site
import socket
import struct
import sys
import types
from contextlib import suppress
from typing import Any, Iterable, NoReturn

from . import child, code_pages, descriptors, kernel, landlock, program, script, seccomp, tester
from .preloaded import PRELOADED
from .wire import Channel

PROGRAM, SCRIPT, TESTER, NUMPY_SERVER = b"p", b"s", b"t", b"n"
# A server answers a request with the child's pid. A program's or script's end follows: its exit code, or
# minus the signal that killed it.
NUMBER = struct.Struct("i")

_CONFINED_BY_MOUNTS = ("bubblewrap", "container")
_MAX_OPEN_FILES = 256
_STACK_BYTES = 64 * 2**20


def start(config: dict[str, Any], connection: socket.socket) -> NoReturn:
    """Become the first fork server. Tell the supervisor how confinement went, then serve."""
    try:
        _prepare_interpreter(config)
        if config["isolation"] == "landlock":  # and so a real, recent Linux
            code_pages.move_into_memory()
        program.warm_up()
        listener = None if config["isolation"] == "none" else _confine(config)
        descriptors.send(connection, b"+", [] if listener is None else [listener])
        if listener is not None:
            os.close(listener)
        if config["isolation"] != "none":
            seccomp.forbid_sending_descriptors()
    except BaseException as error:
        connection.send(b"-")
        Channel(connection.fileno()).send(str(error))
        os._exit(1)
    _serve(connection, config["isolation"], has_gate=listener is not None)


def _prepare_interpreter(config: dict[str, Any]) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    os.close(null)
    os.chdir(config["folder"])
    os.environ.update(HOME=config["folder"], TMPDIR=config["folder"], PYTHONPATH=config["libraries"])
    sys.path.append(config["libraries"])
    sys.argv = [""]
    sys.modules["__main__"] = types.ModuleType("__main__")
    sys.modules["__main__"].__dict__["__builtins__"] = sys.modules["builtins"]
    site.setquit()
    _preload(PRELOADED)
    # 1, unlike 0, also keeps a crash from starting the host's crash reporter.
    kernel.lower_limit(resource.RLIMIT_CORE, 1)
    kernel.lower_limit(resource.RLIMIT_NOFILE, _MAX_OPEN_FILES)
    stack = kernel.within_hard_limit(resource.RLIMIT_STACK, _STACK_BYTES)
    resource.setrlimit(resource.RLIMIT_STACK, (stack, resource.getrlimit(resource.RLIMIT_STACK)[1]))
    # If the host runs out of memory, a program should die before its caller does.
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
        score.write("1000")
    kernel.adopt_orphans()


def _preload(names: Iterable[str]) -> None:
    """Children inherit the fixed seeds, since `random` is kept from reseeding itself in each of them."""
    register, os.register_at_fork = os.register_at_fork, lambda **hooks: None
    child.import_libraries(["random"])
    os.register_at_fork = register
    child.import_libraries(names)
    child.seed()


def _confine(config: dict[str, Any]) -> int | None:
    kernel.leave_namespaces()
    kernel.drop_privileges()
    if config["isolation"] in _CONFINED_BY_MOUNTS:
        # /proc is readable here, and a program shares our user. This keeps it out of our memory.
        kernel.prctl(kernel.SET_DUMPABLE, 0)
        return seccomp.restrict(truncation_is_confined=True)
    landlock.restrict(
        readable=[*config["readable"], config["libraries"]],
        listable=config["listable"],
        writable=[config["folder"], os.devnull],
    )
    return seccomp.restrict(truncation_is_confined=landlock.version() >= landlock.TRUNCATION_VERSION)


def _serve(connection: socket.socket, isolation: str, has_gate: bool) -> NoReturn:
    """Each object that a child touches costs it a copied page, so a program's path here is kept short."""
    serve_program, leave, control = program.Program().serve, os._exit, connection.fileno()
    needs_more_confinement = isolation in _CONFINED_BY_MOUNTS or (isolation == "landlock" and not has_gate)
    # Frozen objects are never visited by a child's collector, so their pages stay shared.
    gc.collect()
    gc.freeze()
    kernel.release_free_memory()
    while True:
        role, files = descriptors.receive(connection)
        if not role:
            leave(0)
        _reap()
        # A program shares the tester's user and Landlock domain. This keeps it from the tester's open files.
        is_hidden = role == TESTER and isolation == "landlock"
        if is_hidden:
            kernel.prctl(kernel.SET_DUMPABLE, 0)
        pid = os.fork()
        if pid == 0:
            os.close(control)
            if needs_more_confinement:
                _finish_confining(role, has_gate)
            if role != PROGRAM:
                connection.detach()
                _become(role, files, isolation, has_gate)
            try:
                serve_program(*files)
            finally:
                leave(1)
        if is_hidden:
            kernel.prctl(kernel.SET_DUMPABLE, 1)
        for descriptor in files:
            os.close(descriptor)
        connection.send(NUMBER.pack(pid))
        if role in (PROGRAM, SCRIPT):
            # Left unreaped until the next request, so that its pid and its clock stay the supervisor's to use.
            end = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
            assert end is not None
            connection.send(NUMBER.pack(end.si_status if end.si_code == os.CLD_EXITED else -end.si_status))


def _finish_confining(role: bytes, has_gate: bool) -> None:
    if role != NUMPY_SERVER and not has_gate:
        seccomp.restrict_without_gate()
    if role in (PROGRAM, SCRIPT):
        # So that the supervisor can measure the files that it holds open.
        kernel.prctl(kernel.SET_DUMPABLE, 1)


def _become(role: bytes, files: tuple[int, ...], isolation: str, has_gate: bool) -> NoReturn:
    if role == SCRIPT:
        script.run(*files)
    if role == TESTER:
        tester.serve(child.begin(files[0]), files[1])
    _preload(["numpy", "numpy.random"])
    connection = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, files[0])
    connection.send(NUMBER.pack(0))
    _serve(connection, isolation, has_gate)


def _reap() -> None:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        pass
