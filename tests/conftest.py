import pytest

from tests.backends import backend
from tests.containers import image
from tests.ollama import ollama
from tests.ray_cluster import ray_cluster

__all__ = ["backend", "image", "ollama", "ray_cluster"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In a parallel run, tests that share a costly fixture stay together: by backend, or else by file."""
    for item in items:
        file = item.nodeid.partition("::")[0]
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        backend = parameters.get("sandbox") or parameters.get("backend")
        needs_cluster = (
            backend == "ray" or "ray_cluster" in item.fixturenames or file.endswith("test_backends.py")
        )
        group = "cluster" if needs_cluster else parameters.get("sandbox") or file
        item.add_marker(pytest.mark.xdist_group(str(group)))
