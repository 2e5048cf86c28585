"""Things a test needs from outside the repository. Without them it skips, except under .ci/run, where it fails."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("CODEEVAL_TEST_DATA", ROOT.parent / "shared" / "data"))


def unavailable(reason):
    # Not CI, which public hosts set too, without having any of these things.
    if os.environ.get("CODEEVAL_TEST_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason)


def data_file(name):
    path = DATA / name
    if not path.exists():
        unavailable(f"needs {name} in the folder that CODEEVAL_TEST_DATA names")
    return path
