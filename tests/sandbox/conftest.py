import os

import pytest

from codeeval import Sandbox
from tests.backends import settings_for

# A container for each program takes minutes, so by default only tests/sandbox/test_docker.py covers that.
CONFORMING = os.environ.get("CODEEVAL_TEST_SANDBOXES", "landlock,bubblewrap,docker,ray").split(",")


@pytest.fixture(scope="session", params=CONFORMING)
def sandbox(request):
    """Every backend and confinement. The tests that take it are the conformance suite."""
    with Sandbox(workers=1, **settings_for(request, request.param)) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def unguarded():
    """Shows that a probe gets through when nothing stops it."""
    with Sandbox(workers=1, backend="process", isolation="none") as sandbox:
        yield sandbox
