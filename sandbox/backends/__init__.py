"""Where workers live. Each backend is imported when it is chosen, since each needs what some hosts lack."""

from __future__ import annotations

from sandbox.backends.backend import Backend, announce
from sandbox.choices import BackendName, Choices, Isolation
from sandbox.errors import HarnessError
from sandbox.host import CannotConfineError, choose_isolation


def open_backend(choices: Choices) -> Backend:
    if choices.backend is BackendName.RAY:
        from sandbox.backends.ray import open_ray

        return open_ray(choices)
    if choices.backend is BackendName.DOCKER:
        from sandbox.backends.docker import open_docker

        return open_docker(choices)
    try:
        isolation = choose_isolation(choices.isolation)
    except CannotConfineError as error:
        if choices.backend is BackendName.PROCESS or choices.isolation is not Isolation.AUTO:
            raise
        return _docker_in_its_place(choices, error)
    from sandbox.backends.process import open_process

    return open_process(choices, isolation)


def _docker_in_its_place(choices: Choices, error: CannotConfineError) -> Backend:
    from sandbox.backends.docker import open_docker
    from sandbox.backends.docker.engine import connect

    try:
        connect(choices.address).close()
    except HarnessError:
        raise error from None
    announce("This host cannot confine programs, so they run in Docker.")
    return open_docker(choices)
