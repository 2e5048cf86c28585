"""Where there is no Landlock, a worker lives in a file system that holds only what programs may read."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Iterator
from typing import Any

_APART = ("--unshare-all", "--cap-drop", "ALL")


def works() -> bool:
    """Installed is not enough: containers and some distributions forbid the namespaces that it needs."""
    program = shutil.which("bwrap")
    if program is None:
        return False
    trial = [program, *_APART, "--ro-bind", "/", "/", "--proc", "/proc", program, "--version"]
    return subprocess.run(trial, capture_output=True, stdin=subprocess.DEVNULL, check=False).returncode == 0


def command(config: dict[str, Any]) -> list[str]:
    """What to put before the worker's own command."""
    links: dict[str, str] = {}
    # Debian reaches its BLAS through links in /etc/alternatives.
    wanted = [*config["readable"], *filter(os.path.exists, ["/etc/alternatives"])]
    real = {_resolve(path, links) for path in wanted}
    links.update({f"{config['libraries']}/{name}": target for name, target in config["links"].items()})
    arguments = [shutil.which("bwrap") or "bwrap", *_APART]
    for path in sorted(real):
        if real.isdisjoint(_parents(path)):
            arguments += ["--dev-bind" if path.startswith("/dev/") else "--ro-bind", path, path]
    for path, target in links.items():
        if real.isdisjoint(_parents(path)):
            arguments += ["--symlink", target, path]
    return [
        *arguments,
        *("--dev-bind", os.devnull, os.devnull),
        *("--symlink", "/proc/self/fd/0", "/dev/stdin"),
        *("--symlink", "/proc/self/fd/1", "/dev/stdout"),
        *("--symlink", "/proc/self/fd/2", "/dev/stderr"),
        *("--proc", "/proc", "--remount-ro", "/proc"),
        *("--dir", config["libraries"], "--tmpfs", config["folder"], "--remount-ro", "/"),
    ]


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
