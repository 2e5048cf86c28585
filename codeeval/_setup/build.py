"""Installs an environment in a new folder, which takes the last one's place only when it is whole."""

from __future__ import annotations

import fcntl
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from codeeval._setup.plan import Plan
from evalbase.errors import InputError
from problems.environment import Environment, package_of
from sandbox.errors import HarnessError

_RECIPE = "codeeval-recipe.json"


def build(environment: Environment, plan: Plan) -> Path:
    """Returns its interpreter. An environment that was built to the same plan is kept."""
    link = environment.link
    recipe = json.dumps({"python": os.path.realpath(plan.python), "requirements": plan.requirements})
    with _exclusively(environment):
        try:
            if not _was_built_to(recipe, environment):
                folder = Path(tempfile.mkdtemp(prefix=f"{link.name}.", dir=link.parent))
                folder.chmod(0o755)
                _install(plan, folder)
                (folder / _RECIPE).write_text(recipe, encoding="utf-8")
                (folder / "link").symlink_to(folder.name)
                (folder / "link").replace(link)
            for library, names in (("NLTK", environment.nltk_data), ("seaborn", environment.seaborn_data)):
                if names and library.lower() in map(package_of, plan.requirements):
                    _add_data(environment, library, names)
        finally:
            _remove_other_builds(link)
    return link / "bin" / "python"


@contextmanager
def _exclusively(environment: Environment) -> Iterator[None]:
    folder = environment.link.parent
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f".{environment.name}.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another `{environment.command}` is running; wait for it to end") from None
        yield


def _was_built_to(recipe: str, environment: Environment) -> bool:
    path = environment.link / _RECIPE
    return bool(environment.built_python()) and path.is_file() and path.read_text(encoding="utf-8") == recipe


def _install(plan: Plan, folder: Path) -> None:
    python = str(folder / "bin" / "python")
    (folder / "constraints.txt").write_text("\n".join(plan.constraints), encoding="utf-8")
    if uv := shutil.which("uv"):
        create = [plan.python, "-I", "-m", "venv", "--without-pip", str(folder)]
        # A sandbox cannot write bytecode, so without this every import would compile its module.
        install = [uv, "pip", "install", "--python", python, "--compile-bytecode"]
    else:
        create = [plan.python, "-I", "-m", "venv", str(folder)]
        install = [python, "-I", "-m", "pip", "install", "--disable-pip-version-check", "--compile"]
    _step(f"Making a virtual environment with Python {plan.version}", create, folder)
    if plan.requirements:
        install += ["--constraint", "constraints.txt", *plan.requirements]
        _step(f"Installing {len(plan.requirements)} packages", install, folder)


def _step(title: str, command: list[str], folder: Path) -> None:
    print(f"{title} ...", file=sys.stderr, flush=True)
    # The installer's own output is the progress, and the explanation if it fails.
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.__stderr__, cwd=folder).returncode:
        raise HarnessError(
            f"{title.lower()} failed, as shown above, and nothing was changed. "
            "Run the command again, or choose fewer packages with --light or --only"
        )


def _add_data(environment: Environment, library: str, names: tuple[str, ...]) -> None:
    """Few tasks need it, so the environment is worth having without."""
    print(f"Adding {library}'s data ...", file=sys.stderr, flush=True)
    script = Path(__file__).with_name(f"{library.lower()}_data.py").read_text(encoding="utf-8")
    command = [str(environment.built_python()), "-I", "-c", script, *names]
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.__stderr__).returncode:
        print(
            f"Note: some of {library}'s data could not be fetched, so the tasks that use it will be listed as "
            f"unrunnable. Run this again with a network, or with {library.upper()}_DATA naming a copy.",
            file=sys.stderr,
        )


def _remove_other_builds(link: Path) -> None:
    """Earlier and unfinished ones. One that a run is still using stays until next time."""
    programs = [" ".join(process.info["cmdline"] or ()) for process in psutil.process_iter(["cmdline"])]
    for folder in link.parent.resolve().glob(f"{link.name}.*"):
        if folder != link.resolve() and not any(f"{folder}/bin/" in program for program in programs):
            shutil.rmtree(folder, ignore_errors=True)
