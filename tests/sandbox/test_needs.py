"""What a set asks for reaches its own workers, and no others."""

import pytest

from codeeval import HarnessError, Sandbox
from sandbox.needs import Needs
from sandbox.sandbox import equipped

PYTEST = Needs(packages=("pytest",))


def test_needs_join():
    joined = Needs(packages=("b",), processes=2) | Needs(packages=("b", "a"), processes=1, loopback=True)
    assert joined == Needs(packages=("a", "b"), processes=2, loopback=True)


def test_only_the_equipped_sandbox_has_the_packages_that_are_installed():
    with Sandbox(workers=1) as plain:
        sandbox = equipped(plain, Needs(packages=("iniconfig", "not-installed-anywhere")))
        assert sandbox.run_script("import iniconfig").passed
        assert plain.run_script("import iniconfig").missing_module == "iniconfig"
        assert set(sandbox.settings["packages"]) - set(plain.settings["packages"]) == {"iniconfig"}


def test_an_equipped_sandbox_is_made_once_and_closes_with_its_parent():
    with Sandbox(workers=1) as plain:
        sandbox = equipped(plain, PYTEST)
        assert equipped(plain, Needs()) is plain
        assert equipped(plain, PYTEST) is equipped(sandbox, PYTEST) is sandbox
        assert equipped(sandbox, Needs(processes=1)) is equipped(plain, PYTEST | Needs(processes=1))
    with pytest.raises(HarnessError, match="closed"):
        sandbox.run_script("")
    with pytest.raises(HarnessError, match="closed"):
        equipped(plain, Needs(file_modes=True))
