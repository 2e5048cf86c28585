"""The Python that programs run under, and what of it they can read."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sandbox.choices import Isolation
from sandbox.errors import SettingError
from sandbox.guest.grants import COMMANDS, SHARED_MEMORY
from sandbox.needs import NO_NEEDS, Needs

_ALWAYS = "numpy"
_SURVEY_SECONDS = 120


@dataclass(frozen=True, slots=True)
class Interpreter:
    executable: str
    version: str
    packages: dict[str, str]
    """The version of each package that programs can import."""
    links: dict[str, str]
    """Where each top-level file or folder of those packages is."""
    readable: list[str]
    for_libraries: list[str]
    """Readable too, in a worker that has more than the default."""
    tools: list[str]
    """Readable too, where a set needs child processes."""
    listable: list[str]
    answer_folders: list[str]
    """Installed packages that hold reference solutions or cases."""
    has_landlock: bool
    """Whether its kernel has."""
    needs: Needs

    def settings(self, isolation: Isolation) -> dict[str, Any]:
        return {"python": self.version, "packages": dict(self.packages), "isolation": str(isolation)}

    def worker_config(self, isolation: Isolation, root: str, *, is_enclosed: bool) -> dict[str, Any]:
        """What a worker needs to know in order to confine programs under this interpreter.

        One that `is_enclosed` is started in namespaces of its own. Any other makes those that it can.
        """
        needs = self.needs
        grants = {
            "libraries": needs or self.packages.keys() - {_ALWAYS},
            "processes": needs.processes,
            "file_modes": needs.file_modes,
            "loopback": needs.loopback,
        }
        # Shared memory is emptied after each job, so it must not hold what the worker stands on.
        is_shm_free = not any(path.startswith(f"{SHARED_MEMORY}/") for path in (root, *self.readable))
        own = {"proc": True, "shm": needs.processes and is_shm_free, "network": needs.loopback}
        commands = {f"{COMMANDS}/{name}": self.executable for name in ("python", "python3")}
        return {
            "isolation": str(isolation),
            "root": root,
            "folder": f"{root}/work",
            "libraries": f"{root}/lib",
            "grants": [name for name, is_asked in grants.items() if is_asked],
            "own": [name for name, is_own in own.items() if is_own] if is_enclosed else None,
            "links": self.links | commands if needs.processes else self.links,
            "readable": [
                *self.readable,
                *(self.for_libraries if grants["libraries"] else ()),
                *(self.tools if needs.processes else ()),
            ],
            "listable": self.listable,
        }


def find_interpreter(python: str | None, packages: Sequence[str], needs: Needs = NO_NEEDS) -> Interpreter:
    """Survey `python`, or this interpreter. `packages` must be there; numpy and those of `needs` may be."""
    wanted = [*packages, *needs.packages]
    if python is None:
        from sandbox.guest.survey import survey

        return interpreter_from(survey(wanted_packages(wanted)), packages, needs)
    return interpreter_from(_survey_other(os.path.expanduser(python), wanted), packages, needs)


def wanted_packages(packages: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([_ALWAYS, *packages]))


def survey_arguments(packages: Sequence[str]) -> list[str]:
    """Make any interpreter print its survey as the last line of its output."""
    source = (Path(__file__).parent / "guest" / "survey.py").read_text(encoding="utf-8")
    return ["-c", source, *wanted_packages(packages)]


def interpreter_from(
    found: dict[str, Any], packages: Sequence[str], needs: Needs, where: str = ""
) -> Interpreter:
    missing = [name for name in found.pop("missing") if name in packages]
    if missing:
        install = f"{found['executable']} -m pip install {' '.join(missing)}"
        raise SettingError(f"--packages: {', '.join(missing)} is not installed{where}; try: {install}")
    answer_keys = found.pop("answer_keys")
    if answer_keys:
        raise SettingError(f"--packages: this would expose {', '.join(answer_keys)}, which holds answers")
    return Interpreter(**found, needs=needs)


def _survey_other(python: str, packages: Sequence[str]) -> dict[str, Any]:
    command = os.path.abspath(python) if os.sep in python else python
    try:
        # -E, because the caller's PYTHONPATH and PYTHONHOME are meant for another interpreter.
        survey = subprocess.run(
            [command, "-E", *survey_arguments(packages)],
            cwd="/",  # where no file of the user's can shadow a standard module
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SURVEY_SECONDS,
            check=True,
        )
        return dict(json.loads(survey.stdout.splitlines()[-1]))
    except OSError as error:
        raise SettingError(f"--python: cannot run {python}: {error.strerror}") from None
    except (subprocess.SubprocessError, ValueError, IndexError):
        raise SettingError(f"--python: {python} is not a working Python 3.8 or newer") from None
