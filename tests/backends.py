"""The settings that put a sandbox on each backend."""

import pytest

from sandbox import bubblewrap
from tests.outside import unavailable


def settings_for(request, name):
    if name == "bubblewrap" and not bubblewrap.works():
        unavailable("needs bubblewrap")
    if name in ("landlock", "bubblewrap"):
        return {"backend": "process", "isolation": name}
    if name == "docker":
        return {"backend": "docker", "image": request.getfixturevalue("image")}
    if name == "container":
        return {**settings_for(request, "docker"), "isolation": name}
    if name == "ray":
        return {"backend": "ray", "address": request.getfixturevalue("ray_cluster").address}
    return {"backend": {"process": "process", "local ray": "ray"}[name]}


def flags(settings):
    return [word for name, value in settings.items() for word in (f"--{name}", value)]


@pytest.fixture(params=["process", "docker", "ray"])
def backend(request):
    return settings_for(request, request.param)
