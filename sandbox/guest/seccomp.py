"""Which system calls a confined process can make, as classic BPF filters."""

from __future__ import annotations

import ctypes
import errno
import os
import signal
import socket
import struct
from typing import Container, Iterable, List, Tuple

from . import kernel
from .syscalls import HARMLESS, MACHINE, NUMBERS, REFUSED

# A rule is the instructions that decide one system call; every path through it returns.
Rule = List[Tuple[int, int, int, int]]

_LOAD, _AND, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_NUMBER_OFFSET, _ARCHITECTURE_OFFSET, _ARGUMENTS_OFFSET = 0, 4, 16
_ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
_SET_FILTER, _WITH_LISTENER = 1, 8

ALLOW: Rule = [(_RETURN, 0, 0, 0x7FFF0000)]
ASK_GATE: Rule = [(_RETURN, 0, 0, 0x7FC00000)]
REFUSE: Rule = [(_RETURN, 0, 0, 0x00050000 | errno.EPERM)]
# The answer that makes the C library fall back from a new call, such as clone3, to the old one.
UNKNOWN: Rule = [(_RETURN, 0, 0, 0x00050000 | errno.ENOSYS)]
_UNSUPPORTED: Rule = [(_RETURN, 0, 0, 0x00050000 | errno.EOPNOTSUPP)]
_SKIP: Rule = [(_RETURN, 0, 0, 0x00050000)]
_KILL: Rule = [(_RETURN, 0, 0, 0x80000000)]

SEND_ANSWER, CONTINUE = 0xC0182101, 1
ANSWER = struct.Struct("QqiI")

CLONE_THREAD = 0x00010000
_CLONE_INTO_NAMESPACE_OR_PARENT = 0x7E020000 | 0x00008000
STARTS = ("clone", "fork", "vfork")
SIGNALS = ("kill", "tkill", "tgkill")
FILE_MODES = (
    "chmod",
    "fchmod",
    "fchmodat",
    "fchmodat2",
    "utimensat",
    "chown",
    "lchown",
    "fchown",
    "fchownat",
)

# TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX. By number, because loading `termios`
# would make every fork slower.
_IOCTLS = (0x5401, 0x802C542A, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
# F_DUPFD to F_SETLKW, and F_DUPFD_CLOEXEC. Not F_SETOWN, which signals any process, nor F_SETLEASE, which
# stalls others who open the file.
_FCNTLS = (*range(8), 1030)
_SET_NAME, _GET_NAME = 15, 16
_FOR_LIBRARIES = (
    "getpgid", "getsid", "sched_get_priority_max", "sched_get_priority_min",
    "landlock_create_ruleset", "landlock_add_rule", "landlock_restrict_self",
)  # fmt: skip
_FOR_RUNTIMES = (
    "timer_create", "timer_settime", "timer_gettime", "timer_getoverrun", "timer_delete",
    "timerfd_create", "timerfd_settime", "timerfd_gettime", "signalfd4",
)  # fmt: skip
_ATTRIBUTES = [f"{form}{verb}xattr" for form in ("", "l", "f") for verb in ("get", "list", "set", "remove")]
_FOR_SOCKETS = ("bind", "connect", "listen", "accept", "accept4", "setsockopt")


def restrict(
    *, truncation_is_confined: bool, grants: Container[str], may_ask_gate: bool = True
) -> int | None:
    """Confine this process and all it starts, and return the descriptor on which the gate is asked.

    A process can have only one such listener, and some hosts (WSL, LXD) have taken it. Then this returns
    None, as it does without `may_ask_gate`, and each child must call `restrict_without_gate`.
    """
    try:
        if may_ask_gate:
            rules = {**_rules(ASK_GATE, truncation_is_confined), **_granted(grants, has_gate=True)}
            return install(rules, UNKNOWN, _WITH_LISTENER)
    except OSError as error:
        if error.errno not in (errno.EBUSY, errno.EINVAL):
            raise
    install({**_rules(ALLOW, truncation_is_confined), **_granted(grants, has_gate=False)}, UNKNOWN)
    return None


def can_let_calls_through() -> bool:
    """Linux 5.0 to 5.4 can ask a gate, but the gate cannot answer "go on". A child tries, as a filter is for good."""
    pid = os.fork()
    if pid == 0:
        try:
            kernel.syscall(
                "ioctl", install({}, ALLOW, _WITH_LISTENER), SEND_ANSWER, ANSWER.pack(0, 0, 0, CONTINUE)
            )
        except FileNotFoundError:  # The answer was understood, and there is no such question.
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


def forbid_sending_descriptors() -> None:
    """`restrict` leaves this open so that the listener can be handed over."""
    install({"sendmsg": REFUSE}, ALLOW)


def restrict_without_gate() -> None:
    """Allow threads but no processes, and signals to this process alone."""
    rules = dict.fromkeys(STARTS, REFUSE)
    rules["clone"] = _when(0, [CLONE_THREAD], ALLOW, mask=CLONE_THREAD)
    rules.update(dict.fromkeys(SIGNALS, _when(0, [os.getpid()], ALLOW)))
    rules["prctl"] = _when(0, [kernel.SET_DUMPABLE], _when(1, [1], ALLOW), ALLOW)
    install(rules, ALLOW)


def install(rules: dict[str, Rule], default: Rule, flags: int = 0) -> int:
    program = [
        (_LOAD, 0, 0, _ARCHITECTURE_OFFSET),
        (_JUMP_IF_EQUAL, 1, 0, _ARCHITECTURES[MACHINE]),
        *_KILL,
        (_LOAD, 0, 0, _NUMBER_OFFSET),
    ]
    for name, rule in rules.items():
        if name in NUMBERS:
            program += [(_JUMP_IF_EQUAL, 0, len(rule), NUMBERS[name]), *rule]
    program += default
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    return kernel.syscall(
        "seccomp", _SET_FILTER, flags, struct.pack("HP", len(program), ctypes.addressof(code))
    )


def _rules(gated: Rule, truncation_is_confined: bool) -> dict[str, Rule]:
    # The kernel remembers the calls that are always allowed, so the others come first.
    return {
        "openat": _opening(flags_argument=2),
        "open": _opening(flags_argument=1),
        "ioctl": _when(1, _IOCTLS, ALLOW),
        "fcntl": _when(1, _FCNTLS, ALLOW),
        "prlimit64": _when(0, [0], ALLOW),
        # A program that is not dumpable hides its open files from the supervisor.
        "prctl": _when(
            0, [kernel.SET_DUMPABLE], _when(1, [1], ALLOW, gated), _when(0, [_SET_NAME, _GET_NAME], ALLOW)
        ),
        **dict.fromkeys(STARTS + SIGNALS, gated),
        "clone": _when(0, [0], gated, mask=_CLONE_INTO_NAMESPACE_OR_PARENT),
        # A datagram pair could still send to any address.
        "socketpair": _when(0, [socket.AF_UNIX], _when(1, [socket.SOCK_STREAM], ALLOW, mask=0xF)),
        "truncate": ALLOW if truncation_is_confined else REFUSE,
        # A further filter can only take away, but one with a listener would answer in the gate's place.
        "seccomp": _when(1, [0], ALLOW),
        "sendmsg": ALLOW,
        **dict.fromkeys(HARMLESS, ALLOW),
        **dict.fromkeys(REFUSED, REFUSE),
    }


def _granted(grants: Container[str], has_gate: bool) -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    if "libraries" in grants:
        rules.update(dict.fromkeys(_FOR_LIBRARIES, ALLOW))
        # As on a file system without them, which whatever copies files is ready for.
        rules.update(dict.fromkeys([*_ATTRIBUTES, "fallocate"], _UNSUPPORTED))
    if "file_modes" in grants and has_gate:
        rules.update(dict.fromkeys(FILE_MODES, ASK_GATE))
    if "processes" in grants and has_gate:
        # A child may ask for a session or a group of its own, but stays where the supervisor finds it.
        rules.update(setsid=_SKIP, setpgid=_SKIP)
        rules["rt_sigaction"] = _when(0, [signal.SIGCHLD], ASK_GATE, ALLOW)
    if "commands" in grants:
        rules.update(dict.fromkeys(_FOR_RUNTIMES, ALLOW))
        rules["sched_setscheduler"] = _SKIP  # Mono stops if it is refused
        # Rust starts a process with a pair for packets, which like a stream sends only to its other end.
        kinds = [socket.SOCK_STREAM, socket.SOCK_SEQPACKET]
        rules["socketpair"] = _when(0, [socket.AF_UNIX], _when(1, kinds, ALLOW, mask=0xF))
    if "loopback" in grants:
        rules.update(dict.fromkeys(_FOR_SOCKETS, ALLOW))
        # No namespace keeps a Unix socket from the host's, which it reaches by their paths.
        protocol = _when(2, [0, socket.IPPROTO_TCP, socket.IPPROTO_UDP], ALLOW)
        kind = _when(1, [socket.SOCK_STREAM, socket.SOCK_DGRAM], protocol, mask=0xF)
        rules["socket"] = _when(0, [socket.AF_INET, socket.AF_INET6], kind)
    return rules


def _opening(flags_argument: int) -> Rule:
    """Refuse the modes that get past Landlock: truncating while reading, and neither reading nor writing."""
    unchecked = [os.O_RDONLY | os.O_TRUNC, 3, 3 | os.O_TRUNC]
    return _when(flags_argument, unchecked, REFUSE, ALLOW, mask=3 | os.O_TRUNC)


def _when(
    argument: int, values: Iterable[int], then: Rule, otherwise: Rule = REFUSE, mask: int = 0xFFFFFFFF
) -> Rule:
    """Branch on the low 32 bits of an argument, which are all that the kernel reads of those filtered here."""
    wanted = list(values)
    tests = [
        (_JUMP_IF_EQUAL, len(wanted) - place - 1 + len(otherwise), 0, value)
        for place, value in enumerate(wanted)
    ]
    return [(_LOAD, 0, 0, _ARGUMENTS_OFFSET + 8 * argument), (_AND, 0, 0, mask), *tests, *otherwise, *then]
