import pytest

from tests.backends import backend
from tests.containers import image
from tests.ollama import ollama
from tests.ray_cluster import ray_cluster

__all__ = ["backend", "image", "ollama", "ray_cluster"]

_SHARING_A_CLUSTER = ("tests/sandbox/", "tests/codeeval/test_backends.py", "tests/codeeval/test_faults.py")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In a parallel run a file's tests stay together, and so do all that need the Ray cluster."""
    for item in items:
        file = item.nodeid.partition("::")[0]
        is_on_cluster = file.startswith(_SHARING_A_CLUSTER) and "test_docker" not in file
        item.add_marker(pytest.mark.xdist_group("cluster" if is_on_cluster else file))
