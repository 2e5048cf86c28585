"""Finds a toolchain's programs, its version, and what of the host they may read.

This file stands alone, so that `python -c` can run it in any image.
"""

from __future__ import annotations

import glob
import json
import os
import re
import shutil
import subprocess
import sys
from typing import Any, Iterator

_SYSTEM = ("/", "/usr", "/usr/local")
# Whatever links OpenSSL reads this, and some programs stop if they may not.
_SETTINGS = ("/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf")
# Of the folder above a program's `bin`. The rest of it may be a user's own.
_INSTALLED = re.compile(r"bin|conf|etc|include|lib(32|64|exec)?|share|.+-linux-.+")
# They may hold reference solutions.
_PYTHONS = re.compile(r"python|pypy")
_SECONDS = 60


def survey(toolchain: dict[str, Any]) -> dict[str, Any]:
    programs = {names.split("|")[0]: _which(names.split("|")) for names in toolchain["programs"]}
    if not all(programs.values()):
        return {"missing": [name for name, path in programs.items() if not path]}
    readable = [*_SETTINGS, *(path for prefix in _SYSTEM for path in _installed_in(prefix))]
    # A version manager's stand-in would look for its settings among the user's files.
    home = _output_of(toolchain["home"], programs)
    if os.path.isabs(home) and os.path.isdir(home) and os.path.realpath(home) not in _SYSTEM:
        programs = {name: shutil.which(name, path=f"{home}/bin") or path for name, path in programs.items()}
        readable.append(home)
    for path in programs.values():
        folder = os.path.dirname(os.path.realpath(path))
        readable += [path, *(_installed_in(os.path.dirname(folder)) if folder.endswith("/bin") else ())]
    found = {name: next(_matches(patterns), "") for name, patterns in toolchain["files"].items()}
    readable += [*filter(None, found.values()), *_matches(toolchain["readable"])]
    search = [os.path.dirname(path) for path in programs.values()]
    version = _output_of(toolchain["version"], programs)
    return {
        "programs": programs,
        "variables": {"PATH": ":".join(dict.fromkeys([*search, "/usr/bin", "/bin"])), **found},
        "readable": sorted(set(filter(os.path.exists, readable))),
        "version": next((line for line in version.splitlines() if re.search(r"\d", line)), "unknown"),
    }


def _which(names: list[str]) -> str:
    paths = (shutil.which(os.path.expanduser(name)) for name in names)
    return next((os.path.abspath(path) for path in paths if path), "")


def _matches(patterns: list[str]) -> Iterator[str]:
    for pattern in patterns:
        yield from map(os.path.abspath, sorted(glob.glob(os.path.expanduser(os.path.expandvars(pattern)))))


def _installed_in(prefix: str) -> Iterator[str]:
    home = os.path.realpath(os.path.expanduser("~"))
    if prefix not in _SYSTEM and prefix in (home, f"{home}/.local"):
        return
    for name in filter(_INSTALLED.fullmatch, _names_in(prefix)):
        path = os.path.join(prefix, name)
        if name.startswith("lib") and any(map(_PYTHONS.match, _names_in(path))):
            yield from (os.path.join(path, inner) for inner in _names_in(path) if not _PYTHONS.match(inner))
        elif prefix not in _SYSTEM or name not in ("conf", "etc"):
            yield path


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _output_of(command: list[str], programs: dict[str, str]) -> str:
    if not command:
        return ""
    try:
        run = subprocess.run(
            [programs.get(command[0], command[0]), *command[1:]],
            cwd="/",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=False,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return (run.stdout.strip() or run.stderr.strip()).decode(errors="replace")


if __name__ == "__main__":
    print(json.dumps(survey(json.loads(sys.argv[1]))))
