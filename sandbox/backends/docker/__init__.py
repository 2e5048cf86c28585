"""The Docker backend: each worker is a container, spoken to through its standard streams.

Nothing is mounted or copied, so the engine may be remote. Nothing here may import what only Unix has.
"""

from __future__ import annotations

import sys
from contextlib import ExitStack

from sandbox.backends.backend import Backend, announce
from sandbox.backends.docker.container import Site
from sandbox.backends.docker.engine import connect, engine_errors
from sandbox.backends.docker.image import find_image, survey_image
from sandbox.backends.docker.janitor import janitor
from sandbox.backends.docker.worker import DockerWorker
from sandbox.choices import Choices, Isolation
from sandbox.errors import HarnessError, SettingError
from sandbox.host import usable_cores
from sandbox.interpreter import Interpreter


def open_docker(choices: Choices) -> Backend:
    if choices.isolation in (Isolation.BUBBLEWRAP, Isolation.SECCOMP):
        raise SettingError(f"--isolation {choices.isolation} does not work inside a container; leave it out")
    with ExitStack() as stack, engine_errors():
        engine = connect(choices.address)
        stack.callback(engine.close)
        facts = engine.info()
        if facts["OSType"] != "linux":
            raise HarnessError("the Docker engine runs Windows containers; switch it to Linux containers")
        if choices.runtime and choices.runtime not in facts["Runtimes"]:
            known = ", ".join(facts["Runtimes"])
            raise SettingError(f"--runtime: the engine has no {choices.runtime!r}; it has {known}")
        image = find_image(engine, choices.image, choices.packages, choices.needs)
        site = Site(engine, image, choices.runtime, stack.enter_context(janitor(choices.address)))
        interpreter = survey_image(site, choices.python, choices.packages, choices.needs)
        isolation = _isolation(choices.isolation, interpreter)
        is_here = sys.platform == "linux" and engine.base_url.endswith("//localhost")
        return Backend(
            start_worker=lambda: DockerWorker(site, interpreter, isolation),
            settings={
                **interpreter.settings(isolation),
                "backend": "docker",
                "image": image.id,
                "runtime": choices.runtime or facts["DefaultRuntime"],
            },
            capacity=min(facts["NCPU"], usable_cores()) if is_here else facts["NCPU"],
            cores=choices.cores or range(facts["NCPU"]),
            close=stack.pop_all().close,
        )


def _isolation(wanted: Isolation, interpreter: Interpreter) -> Isolation:
    if interpreter.has_landlock:
        return Isolation.LANDLOCK if wanted is Isolation.AUTO else wanted
    if wanted is Isolation.LANDLOCK:
        raise HarnessError(
            "containers have no Landlock here; leave out --isolation for a container per sample"
        )
    if wanted is Isolation.AUTO:
        announce("Containers have no Landlock here, so each sample gets its own. That is much slower.")
        return Isolation.CONTAINER
    return wanted
