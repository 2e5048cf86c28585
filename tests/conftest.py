import pytest

from tests.backends import backend
from tests.containers import image
from tests.ollama import ollama
from tests.ray_cluster import ray_cluster

__all__ = ["backend", "image", "ollama", "ray_cluster"]


def group_of(item):
    """Tests that share a costly fixture stay together: by backend, or else by file."""
    file = item.nodeid.partition("::")[0]
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    backend = parameters.get("sandbox") or parameters.get("backend")
    if backend == "ray" or "ray_cluster" in item.fixturenames or file.endswith("test_backends.py"):
        return "cluster"
    return str(parameters.get("sandbox") or file)


def rank(item):
    """The longest groups start first, so that a parallel run ends on short ones and no core idles."""
    if group_of(item) == "cluster":
        return 0
    return 1 if item.nodeid.startswith("tests/sandbox/") else 2


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=rank)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
