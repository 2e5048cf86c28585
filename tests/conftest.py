import pytest

from tests.backends import backend
from tests.containers import image
from tests.ollama import ollama
from tests.ray_cluster import ray_cluster

__all__ = ["backend", "image", "ollama", "ray_cluster"]

LONGEST = ("cluster", "toolchains")


def group_of(item):
    """Tests that share a costly fixture stay together: by backend, by toolchains, or else by file."""
    file = item.nodeid.partition("::")[0]
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    backend = parameters.get("sandbox") or parameters.get("backend")
    if backend == "ray" or "ray_cluster" in item.fixturenames or file.endswith("test_backends.py"):
        return "cluster"
    if file.startswith("tests/codeeval/languages/"):
        return "toolchains"
    return str(parameters.get("sandbox") or file)


def rank(item):
    """The longest groups start first, so that a parallel run ends on short ones and no core idles."""
    if (group := group_of(item)) in LONGEST:
        return LONGEST.index(group)
    return len(LONGEST) + (not item.nodeid.startswith("tests/sandbox/"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=rank)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
