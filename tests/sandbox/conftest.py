import pytest

from codeeval import Sandbox
from sandbox import bubblewrap
from tests.outside import unavailable


@pytest.fixture(scope="session", params=["landlock", "bubblewrap"])
def sandbox(request):
    """Every confining sandbox. The tests that take it are the conformance suite."""
    if request.param == "bubblewrap" and not bubblewrap.works():
        unavailable("needs bubblewrap")
    with Sandbox(workers=1, isolation=request.param) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def unguarded():
    """Shows that a probe gets through when nothing stops it."""
    with Sandbox(workers=1, isolation="none") as sandbox:
        yield sandbox
