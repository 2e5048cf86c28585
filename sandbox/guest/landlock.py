"""Which files a confined process can reach: those listed here, and no others."""

from __future__ import annotations

import os
import stat
import struct
from typing import Iterable

from . import kernel

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(6))
_MAKE_DIR, _MAKE_FILE, _MAKE_SYMLINK, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 12, 1 << 13, 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_WRITE = (
    _READ_FILE | _READ_DIR | _WRITE_FILE | _TRUNCATE | _REMOVE_DIR | _REMOVE_FILE
    | _MAKE_DIR | _MAKE_FILE | _MAKE_SYMLINK | _REFER
)  # fmt: skip

# How many file rights each version of Landlock knows; later ones know at least the last number.
_RIGHTS_BY_VERSION = (0, 13, 14, 15, 15, 16)
TRUNCATION_VERSION = 3
_NETWORK_VERSION, _BIND_AND_CONNECT = 4, 0b11
_SCOPE_VERSION, _SOCKETS_AND_SIGNALS = 6, 0b11
_ASK_VERSION = 1
_PATH_BENEATH = 1


def version() -> int:
    """The kernel's version of Landlock, or 0 if it has none."""
    try:
        return kernel.syscall("landlock_create_ruleset", None, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(
    readable: Iterable[str],
    listable: Iterable[str],
    writable: Iterable[str],
    *,
    runs_own_files: bool,
    has_own_network: bool,
) -> None:
    """Confine this process and all it starts. A listable folder shows names but no contents."""
    abi = version()
    network = _BIND_AND_CONNECT if abi >= _NETWORK_VERSION and not has_own_network else 0
    scope = _SOCKETS_AND_SIGNALS if abi >= _SCOPE_VERSION else 0
    write = _WRITE | _EXECUTE if runs_own_files else _WRITE
    _enforce(
        [(readable, _READ), (listable, _READ_DIR), (writable, write)], _known_rights(abi), network, scope
    )


def narrow_reading(kept: Iterable[str]) -> None:
    """Of what this process can read, keep what lies beneath these paths."""
    # A domain that does not mention moving files between folders forbids it.
    rights = (_READ_FILE | _READ_DIR | _REFER) & _known_rights(version())
    _enforce([(kept, rights)], rights, 0, 0)


def _known_rights(abi: int) -> int:
    return (1 << _RIGHTS_BY_VERSION[min(abi, len(_RIGHTS_BY_VERSION) - 1)]) - 1


def _enforce(rules: list[tuple[Iterable[str], int]], known: int, network: int, scope: int) -> None:
    attributes = struct.pack("QQQ", known, network, scope)
    ruleset = kernel.syscall("landlock_create_ruleset", attributes, len(attributes), 0)
    for paths, rights in rules:
        for path in paths:
            _grant(ruleset, path, rights & known)
    kernel.syscall("landlock_restrict_self", ruleset, 0)
    os.close(ruleset)


def _grant(ruleset: int, path: str, rights: int) -> None:
    descriptor = os.open(path, os.O_PATH)
    if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
        rights &= _FILE_RIGHTS
    kernel.syscall("landlock_add_rule", ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, descriptor), 0)
    os.close(descriptor)
