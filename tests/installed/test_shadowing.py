"""A user's own `sandbox` or `problems` beside ours. `.ci/check-installs` tries the same on real installations."""

import importlib
import os
import subprocess
import sys
from types import ModuleType

import pytest

import problems
import sandbox
from codeeval._shadowing import LentNames, claim_names
from tests.outside import ROOT

MUST_NOT_RUN = "raise SystemExit('the shadow ran')"


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file into a folder that is first on the path."""
    monkeypatch.syspath_prepend(tmp_path)

    def write(name, text=MUST_NOT_RUN):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        importlib.invalidate_caches()
        return tmp_path / name

    return write


def python(folder, *arguments):
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    return subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )


@pytest.mark.parametrize("name", ["sandbox.py", "problems.py", "problems/__init__.py", "problems/catalog.py"])
def test_the_error_names_the_file_and_the_remedy(write, name):
    claim_names()
    path = write(name)
    with pytest.raises(ImportError, match=r"shadows codeeval's own package .* Rename yours") as caught:
        claim_names()
    assert str(caught.value).startswith(str(path))


def test_a_module_imported_before_ours_is_named(monkeypatch):
    theirs = ModuleType("sandbox")
    theirs.__file__ = "/app/sandbox.py"
    monkeypatch.setitem(sys.modules, "sandbox", theirs)
    with pytest.raises(ImportError, match=r"^/app/sandbox\.py shadows"):
        claim_names()


def test_a_folder_of_data_shadows_nothing(write):
    write("problems/mine.jsonl")
    claim_names()
    with LentNames():
        assert sys.modules["problems"] is problems


@pytest.mark.parametrize("is_package", [True, False])
def test_the_names_are_lent_and_taken_back(write, is_package):
    ours = importlib.import_module("problems.catalog")
    write("sandbox.py", "WHOSE = 'theirs'")
    write("problems/catalog.py", "WHOSE = 'theirs'")
    if is_package:
        write("problems/__init__.py", "")
    with LentNames():
        assert [importlib.import_module(name).WHOSE for name in ("sandbox", "problems.catalog")] == [
            "theirs"
        ] * 2
    assert importlib.import_module("problems.catalog") is ours
    assert importlib.import_module("sandbox") is sandbox


@pytest.mark.parametrize("start", [["-m", "codeeval"], ["-Bmdialeval"]])
def test_a_command_ignores_the_modules_of_its_folder(write, tmp_path, start):
    for name in ("sandbox.py", "problems/__init__.py", "typer.py"):
        write(name)
    done = python(tmp_path, *start, "--version")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_callers_package_run_as_a_module_is_no_command(write, tmp_path):
    path = write("sandbox.py")
    write("app/__init__.py", "import dialeval")
    assert f"ImportError: {path} shadows" in python(tmp_path, "-m", "app", "codeeval").stderr


@pytest.mark.parametrize(
    "imports", ["codeeval, problems.mine, sandbox.mine", "problems.mine, sandbox.mine, codeeval"]
)
def test_a_callers_folder_without_init_still_imports(write, tmp_path, imports):
    write("problems/mine.py", "print('mine')")
    write("sandbox/mine.py", "print('too')")
    assert (
        python(tmp_path, "-c", f"import {imports}; print(codeeval.pass_at_k(2, 1, 1))").stdout
        == "mine\ntoo\n0.5\n"
    )
