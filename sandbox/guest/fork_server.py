"""Confines itself once, then forks a child for each request. It never reads a job, so no child inherits one.

A case server is the exception: it holds one script, which it never runs itself, and forks only that script's cases.
"""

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
from typing import Any, Callable, Iterable, NamedTuple, NoReturn

from . import (
    child,
    code_pages,
    command,
    descriptors,
    fitness,
    kernel,
    landlock,
    program,
    script,
    seccomp,
    tester,
)
from .grants import HOSTS_FILE, SHARED_MEMORY
from .preloaded import PRELOADED
from .wire import Channel

PROGRAM, SCRIPT, CASE, TESTER, REAP = b"p", b"s", b"c", b"t", b"r"
# A command, and one that stays to compile many sources.
COMMAND, COMPILER = b"x", b"X"
# Requests for a further server: one with more modules, or one that holds a compiled script and forks its cases.
SERVER, CASE_SERVER = b"S", b"C"
# Such a server answers too, once it is ready.
FIT, UNFIT = 0, 1
# A server answers a request with the child's pid. A program's or script's end follows: its exit code, or
# minus the signal that killed it.
NUMBER = struct.Struct("i")

_SAMPLES = (PROGRAM, SCRIPT, CASE, COMMAND)
# Under the first two it is the mounts that confine files. Under the last nothing does.
_WITHOUT_LANDLOCK = ("bubblewrap", "container", "seccomp")
_MAX_OPEN_FILES = 256
_STACK_BYTES = 64 * 2**20


class _Confinement(NamedTuple):
    """What is left to do for each child."""

    isolation: str
    has_gate: bool
    enter_own_domain: Callable[[], None] | None
    hides_tester: bool


def start(config: dict[str, Any], connection: socket.socket) -> NoReturn:
    """Become the first fork server. Tell the supervisor how confinement went, then serve."""
    try:
        _prepare_interpreter(config)
        if config["isolation"] == "landlock":  # and so a real, recent Linux
            code_pages.move_into_memory()
        program.warm_up()
        enter_own_domain = _own_domain(config)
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
    # A program shares the tester's user, and by default its Landlock domain. In a domain of its own the tester is
    # safe without hiding, which would keep the gate from changing modes for it.
    hides_tester = config["isolation"] == "landlock" and "file_modes" not in config["grants"]
    _freeze()
    _serve(
        connection, _Confinement(config["isolation"], listener is not None, enter_own_domain, hides_tester)
    )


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
    if config["grants"]:
        from . import surroundings

        surroundings.arrange(config)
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


def _own_domain(config: dict[str, Any]) -> Callable[[], None] | None:
    if config["isolation"] != "landlock" or not config["grants"]:
        return None
    from .own_domain import OwnDomain

    return OwnDomain(config, [path for paths in _reachable(config) for path in paths]).enter


def _reachable(config: dict[str, Any]) -> tuple[list[str], list[str], list[str]]:
    """What can be read, listed and written."""
    readable, writable = [*config["readable"], config["libraries"]], [config["folder"], os.devnull]
    if config["cache"]:
        writable.append(config["cache"])
    if config["grants"]:
        readable.append("/proc")  # for no child: see `own_domain`
    if "network" in config["own"]:
        readable.append(HOSTS_FILE)
    if "shm" in config["own"]:
        writable.append(SHARED_MEMORY)
    return readable, config["listable"], writable


def _confine(config: dict[str, Any]) -> int | None:
    grants = config["grants"]
    if "network" not in config["own"]:
        kernel.leave_namespaces()
    kernel.drop_privileges()
    if config["isolation"] in _WITHOUT_LANDLOCK:
        may_ask_gate = seccomp.can_let_calls_through()  # Any kernel with Landlock can.
        # /proc is readable here, and a program shares our user. This keeps it out of our memory.
        kernel.prctl(kernel.SET_DUMPABLE, 0)
        return seccomp.restrict(truncation_is_confined=True, grants=grants, may_ask_gate=may_ask_gate)
    landlock.restrict(
        *_reachable(config), runs_own_files="processes" in grants, has_own_network="network" in config["own"]
    )
    return seccomp.restrict(
        truncation_is_confined=landlock.version() >= landlock.TRUNCATION_VERSION, grants=grants
    )


def _freeze() -> None:
    """Frozen objects are never visited by a child's collector, so their pages stay shared."""
    gc.collect()
    gc.freeze()
    kernel.release_free_memory()


def _serve(
    connection: socket.socket, confinement: _Confinement, loaded: script.Script | None = None
) -> NoReturn:
    """Each object that a child touches costs it a copied page, so a program's path here is kept short."""
    serve_program, leave, control = program.Program().serve, os._exit, connection.fileno()
    isolation, has_gate, enter_own_domain, hides_tester = confinement
    needs_more_confinement = isolation in _WITHOUT_LANDLOCK or (
        isolation == "landlock" and (not has_gate or enter_own_domain is not None)
    )
    while True:
        role, files = descriptors.receive(connection)
        if not role:
            leave(0)
        _reap()
        if role == REAP:
            continue
        # This keeps a program from the tester's open files.
        is_hidden = hides_tester and role == TESTER
        if is_hidden:
            kernel.prctl(kernel.SET_DUMPABLE, 0)
        pid = os.fork()
        if pid == 0:
            os.close(control)
            if needs_more_confinement:
                _finish_confining(role, confinement)
            if role != PROGRAM:
                connection.detach()
                if loaded is not None:
                    loaded.run_case(*files)
                _become(role, files, confinement)
            try:
                serve_program(*files)
            finally:
                leave(1)
        if is_hidden:
            kernel.prctl(kernel.SET_DUMPABLE, 1)
        for descriptor in files:
            os.close(descriptor)
        connection.send(NUMBER.pack(pid))
        if role in _SAMPLES:
            # Left unreaped until the next request, so that its pid and its clock stay the supervisor's to use.
            end = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
            assert end is not None
            connection.send(NUMBER.pack(end.si_status if end.si_code == os.CLD_EXITED else -end.si_status))


def _finish_confining(role: bytes, confinement: _Confinement) -> None:
    if role not in (*_SAMPLES, TESTER, COMPILER):
        return
    if confinement.enter_own_domain is not None:
        confinement.enter_own_domain()
    if not confinement.has_gate:
        seccomp.restrict_without_gate()
    if role in _SAMPLES:
        # So that the supervisor can measure the files that it holds open.
        kernel.prctl(kernel.SET_DUMPABLE, 1)


def _become(role: bytes, files: tuple[int, ...], confinement: _Confinement) -> NoReturn:
    if role == SCRIPT:
        script.run(*files)
    if role == COMMAND:
        command.run(*files)
    if role == COMPILER:
        command.stay(*files)
    if role == TESTER:
        tester.serve(child.begin(files[0]), files[1])
    config_file, descriptor = files
    connection = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, descriptor)
    child_config = child.read_trusted(config_file)
    is_fit, loaded = _import_ahead(child_config["imports"]), None
    if role == SERVER:
        _freeze()
    elif is_fit:
        loaded = _loaded_script(child_config)
        is_fit = loaded is not None
    connection.send(NUMBER.pack(FIT if is_fit else UNFIT))
    if not is_fit:
        os._exit(0)
    _serve(connection, confinement, loaded)


def _import_ahead(names: list[str]) -> bool:
    """Whether this process can still be forked."""
    if all(name in sys.modules for name in names):
        return True
    before = fitness.open_descriptors()
    _preload(names)
    return fitness.is_fit(before)


def _loaded_script(child_config: dict[str, Any]) -> script.Script | None:
    """None if it fails to load. It then runs as any other script does, which tells how it fails."""
    gc.freeze()
    child.take_on_limits(child_config)
    # The stream is opened here, on the kind of file that each case will have in this one's place.
    unread, stdout = os.pipe()
    os.dup2(stdout, 1)
    os.close(stdout)
    os.close(unread)
    try:
        loaded = script.Script(child_config)
        loaded.load()
    except BaseException:
        return None
    return loaded


def _reap() -> None:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        pass
