"""Where there is no Landlock, a worker lives in a file system that holds only what programs may read."""

from __future__ import annotations

import os
import shutil
import stat
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sandbox.guest.grants import HOST_NAME, HOSTS, HOSTS_FILE, SHARED_MEMORY

# A first process of bubblewrap's own would be open to programs, with its memory and our pipes.
_APART = ("--unshare-all", "--as-pid-1", "--cap-drop", "ALL")
# Bubblewrap takes at most 9,000 arguments, and a mount needs three.
_CROWD = 400


def works() -> bool:
    """Installed is not enough: containers and some distributions forbid the namespaces that it needs."""
    program = shutil.which("bwrap")
    if program is None:
        return False
    trial = [program, *_APART, "--ro-bind", "/", "/", "--proc", "/proc", program, "--version"]
    return subprocess.run(trial, capture_output=True, stdin=subprocess.DEVNULL, check=False).returncode == 0


@contextmanager
def command(config: dict[str, Any]) -> Iterator[tuple[list[str], list[int]]]:
    """What to put before the worker's own command, and the descriptors that it must inherit."""
    program = shutil.which("bwrap") or "bwrap"
    arguments = [program, *_APART]
    if "shm" in config["own"]:
        arguments += ["--tmpfs", SHARED_MEMORY]
    if "file_modes" in config["grants"] and not os.stat(program).st_mode & stat.S_ISUID:
        # For the supervisor alone, to read the paths that the tester names. It holds only in these namespaces.
        arguments += ["--cap-add", "CAP_SYS_PTRACE"]
    if "network" not in config["own"]:
        yield [*arguments, *_file_system(config)], []
        return
    hosts, written = os.pipe()
    with open(hosts, "rb"):
        with open(written, "w") as file:
            file.write(HOSTS)
        arguments += ["--hostname", HOST_NAME, "--ro-bind-data", str(hosts), HOSTS_FILE]
        yield [*arguments, *_file_system(config)], [hosts]


def _file_system(config: dict[str, Any]) -> list[str]:
    links: dict[str, str] = {}
    # Debian reaches its BLAS through links in /etc/alternatives.
    wanted = [*config["readable"], *filter(os.path.exists, ["/etc/alternatives"])]
    real = {_resolve(path, links) for path in wanted}
    links.update({f"{config['libraries']}/{name}": target for name, target in config["links"].items()})
    real = {path for path in real if real.isdisjoint(_parents(path))}
    whole = dict(_crowded_folders(real | links.keys()))
    hidden = [entry for entries in whole.values() for entry in entries]
    emptied = [entry.path for entry in hidden if entry.is_dir()]
    arguments = [word for folder in whole for word in ("--ro-bind", folder, folder)]
    for entry in hidden:
        arguments += ["--tmpfs", entry.path] if entry.is_dir() else ["--ro-bind", os.devnull, entry.path]
    for path in sorted(real):
        if os.path.dirname(path) not in whole:
            arguments += ["--dev-bind" if path.startswith("/dev/") else "--ro-bind", path, path]
    for path, target in links.items():
        if real.isdisjoint(_parents(path)) and os.path.dirname(path) not in whole:
            arguments += ["--symlink", target, path]
    return [
        *arguments,
        *("--dev-bind", os.devnull, os.devnull),
        *("--symlink", "/proc/self/fd", "/dev/fd"),
        *("--symlink", "/proc/self/fd/0", "/dev/stdin"),
        *("--symlink", "/proc/self/fd/1", "/dev/stdout"),
        *("--symlink", "/proc/self/fd/2", "/dev/stderr"),
        *("--proc", "/proc", "--remount-ro", "/proc"),
        *(("--tmpfs", config["cache"]) if config["cache"] else ()),
        *("--dir", config["libraries"], "--tmpfs", config["folder"]),
        *(word for folder in (*emptied, "/") for word in ("--remount-ro", folder)),
    ]


def _crowded_folders(wanted: set[str]) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
    """Folders that take fewer arguments if they are mounted whole, each with the entries to hide in it."""
    for folder, count in sorted(Counter(map(os.path.dirname, wanted)).items()):
        if count >= _CROWD and os.path.isdir(folder):
            # A link shows nothing: what it points to is there only if that is wanted.
            others = [
                entry for entry in os.scandir(folder) if entry.path not in wanted and not entry.is_symlink()
            ]
            if len(others) < count:
                yield folder, others


def _resolve(path: str, links: dict[str, str]) -> str:
    """The real path, noting each link on the way so that it can be made again inside."""
    resolved = "/"
    for part in path.split("/"):
        resolved = os.path.normpath(os.path.join(resolved, part))
        if os.path.islink(resolved):
            links[resolved] = os.readlink(resolved)
            resolved = _resolve(os.path.join(os.path.dirname(resolved), links[resolved]), links)
    return resolved


def _parents(path: str) -> Iterator[str]:
    while path != "/":
        path = os.path.dirname(path)
        yield path
