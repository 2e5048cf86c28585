"""Which interpreter an environment gets, and which requirements."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evalbase.errors import InputError, suggestion
from problems.catalog import load_problems
from problems.environment import Environment, package_of
from problems.formats import FORMATS
from problems.named_sets import canonical_name

_ASK = "import sys; print('%d.%d' % sys.version_info[:2], sys.executable)"


@dataclass(frozen=True, slots=True)
class Plan:
    python: str
    version: str
    requirements: tuple[str, ...]
    constraints: tuple[str, ...]
    """Every pin, since a package that is left out may still be required by another."""
    warning: str | None


def environment_of(name_or_path: str) -> Environment:
    """A name is looked up without fetching the set."""
    known = {layout.environment.name: layout.environment for layout in FORMATS if layout.environment}
    name = canonical_name(name_or_path)
    typed = name or name_or_path.lower()
    found = next((known[key] for key in known if typed == key or (name and name.startswith(f"{key}-"))), None)
    if found is None and name is None:
        if not Path(name_or_path).expanduser().exists():
            hint = suggestion(name_or_path, known) or f"; the sets with an environment are {', '.join(known)}"
            raise InputError(f"{name_or_path} is neither a file nor a set's name{hint}")
        found = load_problems(name_or_path).environment
    if found is None:
        raise InputError(f"{name_or_path} needs no environment of its own; these do: {', '.join(known)}")
    return found


def make_plan(environment: Environment, python: str | None, *, light: bool, only: Sequence[str]) -> Plan:
    chosen = _chosen_packages(environment, light, only)
    version, executable = _interpreter(environment.python, python)
    pins, warning = _pins_for(environment, version)
    return Plan(executable, version, tuple(pin for pin in pins if package_of(pin) in chosen), pins, warning)


def _chosen_packages(environment: Environment, light: bool, only: Sequence[str]) -> set[str]:
    for name in only:
        if package_of(name) not in environment.packages:
            hint = suggestion(name, environment.packages)
            raise InputError(f"--only: {name!r} is not one of the packages of {environment.name}{hint}")
    return set(map(package_of, only or environment.pins)) - set(
        map(package_of, environment.heavy if light else ())
    )


def _interpreter(wanted: str | None, given: str | None) -> tuple[str, str]:
    """Its version and its path."""
    if given is not None:
        found = _identify(os.path.expanduser(given))
        if found is None:
            raise InputError(f"--python: {given} is not a working Python")
        return found
    own = "{}.{}".format(*sys.version_info), sys.executable
    if wanted in (None, own[0]):
        return own
    found = _identify(f"python{wanted}")
    if found is None and (uv := shutil.which("uv")):
        # uv finds one that it has, or else fetches one.
        found = _identify(uv, "run", "--no-project", "--python", str(wanted), "python", is_shown=True)
    return found or own


def _identify(*command: str, is_shown: bool = False) -> tuple[str, str] | None:
    try:
        done = subprocess.run(
            [*command, "-I", "-c", _ASK],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=None if is_shown else subprocess.DEVNULL,
            text=True,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    version, _, executable = done.stdout.strip().partition(" ")
    return (version, executable) if os.path.isfile(executable) else None


def _pins_for(environment: Environment, version: str) -> tuple[tuple[str, ...], str | None]:
    if environment.python in (None, version):
        return environment.pins, None
    if version in environment.substitutes:
        substitutes = {package_of(pin): pin for pin in environment.substitutes[version]}
        pins = tuple(substitutes.get(package_of(pin), pin) for pin in environment.pins)
        change = f"these take the place of some: {' '.join(substitutes.values())}"
    else:
        # All move together, since an old pandas installs beside a new numpy and then cannot be imported.
        pins = tuple(pin.replace("==", ">=") for pin in environment.pins)
        change = "the newest releases take their place"
    return pins, (
        f"The pins of {environment.name} are for Python {environment.python}. This is {version}, so {change}. "
        "More references may fail, and scores may differ from published ones. "
        f"For the set's own pins, install uv, or name a Python {environment.python} with --python."
    )
