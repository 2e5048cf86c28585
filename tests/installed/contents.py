"""Checks what the wheel and the sdist hold: `python contents.py CHECKOUT DIST`."""

import email
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

PACKAGES = {"codeeval", "dialeval", "evalbase", "problems", "sandbox"}
BESIDE_THEM_IN_THE_SDIST = {
    "docs",
    "examples",
    ".gitignore",
    "LICENSE",
    "PKG-INFO",
    "README.md",
    "pyproject.toml",
}


def check_wheel(path, sources):
    with zipfile.ZipFile(path) as wheel:
        names = set(wheel.namelist())
        about = {name.partition("/")[2]: wheel.read(name) for name in names if ".dist-info/" in name}
    shipped = {name for name in names if ".dist-info/" not in name}
    assert shipped == sources, f"only in the wheel, or only in the checkout: {sorted(shipped ^ sources)}"
    assert {f"{package}/py.typed" for package in PACKAGES} <= shipped
    assert "licenses/LICENSE" in about
    metadata = email.message_from_bytes(about["METADATA"])
    assert metadata["Requires-Python"] == ">=3.10"
    assert metadata["License-Expression"] == "MIT"
    assert {"ray", "serve"} <= set(metadata.get_all("Provides-Extra"))
    assert metadata.get_payload().startswith("# codeeval")


def check_sdist(path, sources):
    with tarfile.open(path) as sdist:
        names = {name.partition("/")[2] for name in sdist.getnames()}
    assert sources <= names, f"not in the sdist: {sorted(sources - names)}"
    strays = {name.partition("/")[0] for name in names} - PACKAGES - BESIDE_THEM_IN_THE_SDIST
    assert not strays, f"should not be in the sdist: {sorted(strays)}"


if __name__ == "__main__":
    checkout, dist = map(Path, sys.argv[1:])
    sources = set(
        subprocess.check_output(["git", "ls-files", *PACKAGES], cwd=checkout, text=True).splitlines()
    )
    check_wheel(next(dist.glob("*.whl")), sources)
    check_sdist(next(dist.glob("*.tar.gz")), sources)
    print("ok    the wheel and the sdist hold the packages, whole, and no tests")
