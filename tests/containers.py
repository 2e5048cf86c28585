"""The Docker engine, and the images that .ci/install-docker-images puts on it."""

import functools
import re
from pathlib import Path

import docker
import pytest

from tests.outside import unavailable

# The Dockerfile's image. It holds HumanEval's answers, which samples must not reach.
IMAGE = "codeeval-tests:image"
# Debian's Python and nothing else.
BARE_IMAGE = "codeeval-tests:base"


@functools.cache
def engine():
    return docker.from_env().api


@pytest.fixture(scope="session")
def image():
    try:
        engine().inspect_image(IMAGE)
    except docker.errors.DockerException:
        unavailable("needs a Docker engine and the images of .ci/install-docker-images")
    return IMAGE


def container_of(process):
    """The engine's record of the container that a process is in."""
    return engine().inspect_container(
        re.search(r"[0-9a-f]{64}", Path(f"/proc/{process.pid}/cgroup").read_text())[0]
    )


def containers_like(container):
    """Those of the same run, in any state."""
    return engine().containers(
        all=True, filters={"label": f"codeeval.run={container['Config']['Labels']['codeeval.run']}"}
    )
