"""Reaching the engine, and wording its failures."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

import docker
from docker.errors import APIError, DockerException

from sandbox.errors import HarnessError

# A busy engine can take long over one container.
_PATIENCE_SECONDS = 180
_KEPT_CONNECTIONS = 64


def connect(address: str | None) -> docker.APIClient:
    """The engine at `address`, or else the one that the `docker` command would use."""
    environment = {**os.environ, "DOCKER_HOST": address} if address else None
    try:
        return docker.from_env(
            environment=environment,
            timeout=_PATIENCE_SECONDS,
            max_pool_size=_KEPT_CONNECTIONS,
            use_ssh_client=True,
        ).api
    except (DockerException, OSError, ValueError) as error:
        raise HarnessError(
            f"no Docker engine answers ({_first_cause(error)}). Start one, or name it with --address or DOCKER_HOST"
        ) from None


@contextmanager
def engine_errors() -> Iterator[None]:
    try:
        yield
    except (DockerException, OSError) as error:
        raise HarnessError(f"the Docker engine failed: {explanation(error)}") from None


def explanation(error: Exception) -> str:
    return str(error.explanation or error) if isinstance(error, APIError) else _first_cause(error)


def _first_cause(error: BaseException) -> str:
    while error.__context__ is not None:
        error = error.__context__
    return error.strerror if isinstance(error, OSError) and error.strerror else str(error)
