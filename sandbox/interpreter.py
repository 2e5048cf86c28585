"""The Python that programs run under, and what of it they can read."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from sandbox.choices import Isolation
from sandbox.errors import SettingError
from sandbox.guest.grants import COMMANDS, SHARED_MEMORY
from sandbox.needs import NO_NEEDS, Needs
from sandbox.toolchain import Toolchain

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
    toolchain: dict[str, Any] | None = None
    """What the survey of `needs.toolchain` found."""

    def settings(self, isolation: Isolation) -> dict[str, Any]:
        settings = {"python": self.version, "packages": dict(self.packages), "isolation": str(isolation)}
        return settings | {"toolchain": self.toolchain["version"]} if self.toolchain else settings

    def worker_config(self, isolation: Isolation, root: str, *, is_enclosed: bool) -> dict[str, Any]:
        """What a worker needs to know in order to confine programs under this interpreter.

        One that `is_enclosed` is started in namespaces of its own. Any other makes those that it can.
        """
        needs = self.needs
        grants = {
            "libraries": needs or self.packages.keys() - {_ALWAYS},
            "processes": needs.starts_processes,
            "file_modes": needs.file_modes or needs.toolchain,
            "loopback": needs.loopback,
            "commands": needs.toolchain,
        }
        # Shared memory is emptied after each job, so it must not hold what the worker stands on.
        is_shm_free = not any(path.startswith(f"{SHARED_MEMORY}/") for path in (root, *self.readable))
        own = {"proc": True, "shm": needs.starts_processes and is_shm_free, "network": needs.loopback}
        commands = {f"{COMMANDS}/{name}": self.executable for name in ("python", "python3")}
        return {
            "isolation": str(isolation),
            "root": root,
            "folder": f"{root}/work",
            "libraries": f"{root}/lib",
            "cache": f"{root}/cache" if needs.builds else None,
            "toolchain": self.toolchain,
            "grants": [name for name, is_asked in grants.items() if is_asked],
            "own": [name for name, is_own in own.items() if is_own] if is_enclosed else None,
            "links": self.links | commands if needs.starts_processes else self.links,
            "readable": [
                *self.readable,
                *(self.for_libraries if grants["libraries"] else ()),
                *(self.tools if needs.starts_processes else ()),
                *(self.toolchain["readable"] if self.toolchain else ()),
            ],
            "listable": self.listable,
        }


def find_interpreter(python: str | None, packages: Sequence[str], needs: Needs = NO_NEEDS) -> Interpreter:
    """Survey `python`, or this interpreter. `packages` must be there; numpy and those of `needs` may be."""
    wanted = [*packages, *needs.packages]
    if python is None:
        from sandbox.guest.survey import survey

        found = survey(wanted_packages(wanted))
    else:
        found = _survey_other(os.path.expanduser(python), wanted)
    interpreter = interpreter_from(found, packages, needs)
    if needs.toolchain is None:
        return interpreter
    from sandbox.guest import toolchain_survey

    return with_toolchain(interpreter, toolchain_survey.survey(asdict(needs.toolchain)))


def with_toolchain(interpreter: Interpreter, found: dict[str, Any], where: str = "") -> Interpreter:
    toolchain = interpreter.needs.toolchain
    assert toolchain is not None
    if "missing" in found:
        advice = f"; try: {toolchain.install}" if toolchain.install else ""
        raise SettingError(f"{', '.join(found['missing'])} is not installed{where}{advice}")
    return replace(interpreter, toolchain={**found, "own_variables": dict(toolchain.variables)})


def wanted_packages(packages: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([_ALWAYS, *packages]))


def survey_arguments(packages: Sequence[str]) -> list[str]:
    """Make any interpreter print its survey as the last line of its output."""
    return ["-c", _source_of("survey"), *wanted_packages(packages)]


def toolchain_survey_arguments(toolchain: Toolchain) -> list[str]:
    return ["-c", _source_of("toolchain_survey"), json.dumps(asdict(toolchain))]


def _source_of(module: str) -> str:
    return (Path(__file__).parent / "guest" / f"{module}.py").read_text(encoding="utf-8")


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
