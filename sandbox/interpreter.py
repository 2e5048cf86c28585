"""The Python that programs run under, and what of it they can read."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sandbox.errors import SettingError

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
    listable: list[str]


def find_interpreter(python: str | os.PathLike[str] | None, packages: Sequence[str]) -> Interpreter:
    """Survey `python`, or this interpreter. numpy is taken if it is there; `packages` must be."""
    names = list(dict.fromkeys([_ALWAYS, *packages]))
    if python is None:
        from sandbox.guest.survey import survey

        found = survey(names)
    else:
        found = _survey_other(os.path.expanduser(python), names)
    missing = [name for name in found.pop("missing") if name in packages]
    if missing:
        install = f"{found['executable']} -m pip install {' '.join(missing)}"
        raise SettingError(f"--packages: {', '.join(missing)} is not installed; try: {install}")
    answer_keys = found.pop("answer_keys")
    if answer_keys:
        raise SettingError(f"--packages: this would expose {', '.join(answer_keys)}, which holds answers")
    return Interpreter(**found)


def _survey_other(python: str, names: list[str]) -> dict[str, Any]:
    command = os.path.abspath(python) if os.sep in python else python
    source = (Path(__file__).parent / "guest" / "survey.py").read_text(encoding="utf-8")
    try:
        # -E, because the caller's PYTHONPATH and PYTHONHOME are meant for another interpreter.
        survey = subprocess.run(
            [command, "-E", "-c", source, *names],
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
