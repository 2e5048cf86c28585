"""The toolchains that tests use. CI installs those of IN_CI, and the others are for `-m exhaustive`."""

from contextlib import contextmanager
from dataclasses import asdict

import pytest

from codeeval import HarnessError, SettingError
from codeeval._languages import find_language
from sandbox.guest.toolchain_survey import survey
from tests.outside import unavailable

IN_CI = {"bash", "c", "cpp", "go", "java", "javascript", "rust", "typescript"}


def in_language(name, *values, id=None):
    """A parameter that starts with the name of a language."""
    marks = () if find_language(name).name in IN_CI else pytest.mark.exhaustive
    return pytest.param(name, *values, marks=marks, id=id or name)


def require(name):
    if missing := survey({**asdict(find_language(name).toolchain), "version": []}).get("missing"):
        unavailable(f"needs {', '.join(missing)}")


@contextmanager
def installed():
    """Around the first use of a toolchain, or of the libraries that a set needs with it."""
    try:
        yield
    except (HarnessError, SettingError) as error:
        if "install" not in str(error):
            raise
        unavailable(str(error))
