"""Finds or builds the image, and the Python inside it."""

from __future__ import annotations

import hashlib
import importlib.metadata
import io
import json
import platform
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import docker
from docker.errors import APIError, NotFound

from sandbox.backends.backend import announce
from sandbox.backends.docker.container import Container, Image, Site
from sandbox.backends.docker.engine import explanation
from sandbox.errors import HarnessError, SettingError
from sandbox.interpreter import (
    Interpreter,
    interpreter_from,
    survey_arguments,
    toolchain_survey_arguments,
    wanted_packages,
    with_toolchain,
)
from sandbox.needs import NO_NEEDS, Needs

DEFAULT_BASE = f"python:{platform.python_version()}-slim"

_PYTHONS = ("python3", "python")
_SURVEY_BYTES, _SURVEY_TASKS = 2**30, 256


def find_image(
    engine: docker.APIClient, name: str | None, packages: Sequence[str], needs: Needs = NO_NEEDS
) -> Image:
    """With no name, an image with this Python's version and packages, so that verdicts match this host's."""
    recipe = b"" if name else _recipe([*packages, *filter(_is_installed, needs.packages)])
    wanted = name or f"codeeval-sandbox:{hashlib.sha256(recipe).hexdigest()[:12]}"
    inspect: Callable[[str], dict[str, Any]] = engine.inspect_image
    try:
        facts = inspect(wanted)
    except NotFound:
        if name:
            _pull(engine, name)
        else:
            _build(engine, wanted, recipe)
        facts = inspect(wanted)
    except APIError as error:
        raise SettingError(f"--image {wanted}: {explanation(error)}") from None
    return Image(wanted, facts["Id"], tuple((facts["Config"] or {}).get("Volumes") or ()))


def survey_image(
    site: Site, python: str | None, packages: Sequence[str], needs: Needs = NO_NEEDS
) -> Interpreter:
    causes = []
    for command in [python] if python else _PYTHONS:
        try:
            found = _survey(site, [command, *survey_arguments([*packages, *needs.packages])])
        except APIError as error:
            if command not in explanation(error):
                raise
            causes.append(f"{command} cannot be started")
            continue
        except HarnessError as error:
            causes.append(f"{command}: {error}")
            continue
        interpreter = interpreter_from(found, packages, needs, f" in {site.image.name}")
        if needs.toolchain is not None:
            found = _survey(site, [command, *toolchain_survey_arguments(needs.toolchain)])
            return with_toolchain(interpreter, found, f" in {site.image.name}; name an --image that has it")
        if "numpy" not in interpreter.packages:
            announce(f"{site.image.name} has no numpy, so samples that import it fail as missing_module.")
        return interpreter
    raise SettingError(
        f"--image {site.image.name} has no Python 3.8 or newer that any user may run ({'; '.join(causes)}). "
        "If it is not on the image's PATH, name it with --python"
    )


def _survey(site: Site, command: list[str]) -> dict[str, Any]:
    container = Container(site, command, memory_bytes=_SURVEY_BYTES, tasks=_SURVEY_TASKS, tmpfs={})
    try:
        return dict(json.loads(container.read_to_end().splitlines()[-1]))
    except (ValueError, IndexError):
        raise HarnessError(container.last_words or "it printed nothing") from None
    finally:
        container.remove()


def _recipe(packages: Sequence[str]) -> bytes:
    install = [
        "python3",
        "-m",
        "pip",
        "install",
        "--no-cache-dir",
        "--",
        *map(_pinned, wanted_packages(packages)),
    ]
    return f"FROM {DEFAULT_BASE}\nRUN {json.dumps(install)}\n".encode()


def _is_installed(package: str) -> bool:
    with suppress(SettingError):
        return bool(_pinned(package))
    return False


def _pinned(package: str) -> str:
    """Only what is installed here is fetched, so a mistyped name cannot fetch a stranger's package."""
    with suppress(importlib.metadata.PackageNotFoundError, ValueError):
        return f"{package}=={importlib.metadata.version(package)}"
    for provider in importlib.metadata.packages_distributions().get(package, ()):
        return f"{provider}=={importlib.metadata.version(provider)}"
    raise SettingError(
        f"--packages: {package} is not installed; install it here, or name an --image that has it"
    )


def _pull(engine: docker.APIClient, name: str) -> None:
    announce(f"Pulling {name}...")
    try:
        cause = _failure(engine.pull(name, stream=True, decode=True))
    except APIError as error:
        cause = explanation(error)
    if cause:
        raise SettingError(f"--image {name} is not on the engine and cannot be pulled: {cause}")


def _build(engine: docker.APIClient, name: str, recipe: bytes) -> None:
    announce(f"Building {name} from {DEFAULT_BASE}; this happens once...")
    steps = engine.build(fileobj=io.BytesIO(recipe), tag=name, rm=True, forcerm=True, decode=True)
    if cause := _failure(steps):
        raise HarnessError(
            f"the sandbox's image could not be built: {cause}. Name one that has Python and numpy with --image"
        )


def _failure(steps: Iterable[dict[str, Any]]) -> str:
    return next((str(step["error"]).strip() for step in steps if "error" in step), "")
