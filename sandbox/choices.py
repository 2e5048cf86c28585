"""How a sandbox is to be set up: by its caller's arguments, or else by the CODEEVAL_* variables."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TypeVar

from sandbox import environment
from sandbox.errors import SettingError
from sandbox.needs import NO_NEEDS, Needs


class _Named(str, Enum):
    def __str__(self) -> str:
        return str(self.value)


class BackendName(_Named):
    AUTO = "auto"
    PROCESS = "process"
    DOCKER = "docker"
    RAY = "ray"


class Isolation(_Named):
    AUTO = "auto"
    LANDLOCK = "landlock"
    BUBBLEWRAP = "bubblewrap"
    CONTAINER = "container"
    SECCOMP = "seccomp"
    NONE = "none"


_Choice = TypeVar("_Choice", bound=_Named)


@dataclass(frozen=True, slots=True, kw_only=True)
class Choices:
    backend: BackendName
    workers: int | None
    python: str | None
    packages: tuple[str, ...]
    isolation: Isolation
    image: str | None
    runtime: str | None
    address: str | None
    shards: int | None = None
    needs: Needs = NO_NEEDS
    cores: tuple[int, ...] = ()
    """For a shard, its share of the host's."""


def choose(
    *,
    backend: str | None = None,
    workers: int | None = None,
    python: str | os.PathLike[str] | None = None,
    packages: Sequence[str] | None = None,
    isolation: str | None = None,
    image: str | None = None,
    runtime: str | None = None,
    address: str | None = None,
    shards: int | None = None,
) -> Choices:
    workers = environment.whole_number("WORKERS") if workers is None else workers
    if workers is not None and workers < 1:
        raise SettingError(f"--workers must be at least 1, not {workers}")
    shards = environment.whole_number("SHARDS") if shards is None else shards
    if shards is not None and shards < 0:
        raise SettingError(f"--shards must be at least 0, not {shards}")
    name = _one_of(BackendName, "backend", backend)
    confinement = _one_of(Isolation, "isolation", isolation)
    for_docker = {
        "--image": image,
        "--runtime": runtime,
        "--isolation container": confinement is Isolation.CONTAINER,
    }
    for flag, is_given in for_docker.items():
        if is_given and name not in (BackendName.AUTO, BackendName.DOCKER):
            raise SettingError(f"{flag} is for --backend docker, not {name}")
    image, runtime = image or environment.text("IMAGE"), runtime or environment.text("RUNTIME")
    if name is BackendName.AUTO and (image or runtime or confinement is Isolation.CONTAINER):
        name = BackendName.DOCKER
    if address and name not in (BackendName.DOCKER, BackendName.RAY):
        raise SettingError("--address needs --backend docker or --backend ray")
    return Choices(
        backend=name,
        workers=workers,
        python=os.fspath(python) if python else environment.text("PYTHON"),
        packages=tuple(
            environment.names(environment.text("PACKAGES") or () if packages is None else packages)
        ),
        isolation=confinement,
        image=image,
        runtime=runtime,
        address=address or environment.text("ADDRESS"),
        shards=shards,
    )


def _one_of(kind: type[_Choice], setting: str, given: str | None) -> _Choice:
    wanted = given or environment.text(setting.upper()) or "auto"
    try:
        return kind(wanted.lower())
    except ValueError:
        raise SettingError(f"--{setting} must be one of {', '.join(kind)}, not {wanted!r}") from None
