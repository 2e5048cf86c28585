"""The sandbox as callers see it."""

from __future__ import annotations

import os
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import replace
from typing import Any

from sandbox import environment
from sandbox.backends import open_backend
from sandbox.backends.backend import Backend
from sandbox.choices import Choices, choose
from sandbox.commands import Build, Command, as_bytes
from sandbox.errors import HarnessError
from sandbox.granted import check_packages, granted_in, trial_of
from sandbox.job import Job, Tests, encode_calls
from sandbox.limits import Limits
from sandbox.locks import ForkSafeLock
from sandbox.needs import Needs
from sandbox.outcome import Outcome
from sandbox.pool import Pool
from sandbox.script_files import ScriptFiles, script_files
from sandbox.toolchain import Toolchain

_DEFAULT_LIMITS = Limits()
_opening = ForkSafeLock()
_shared: dict[Choices, Sandbox] = {}


class Sandbox:
    """Runs untrusted Python and commands. Safe to share between threads; close it, or use it in a `with` block.

    A program that fails is an `Outcome`. A sandbox that fails raises `HarnessError`. An argument that is
    left out is read from its variable: CODEEVAL_WORKERS, CODEEVAL_BACKEND and so on.

    Args:
        workers: How many programs may run at once. By default, one for each usable core.
        python: The interpreter that programs run under. By default this one, or the image's or the node's.
        packages: What programs may import besides the standard library and numpy.
        isolation: "auto" (the default), "landlock", "bubblewrap", "container" for a container per program,
            "seccomp", which leaves the caller's files open to programs,
            or "none" for resource limits only.
        backend: "process", "docker" or "ray". By default "process", or Docker if this host cannot confine.
        image: Any Docker image that has Python. By default one is built to match this Python and numpy.
        runtime: Docker's container runtime, such as "runsc".
        address: A Ray cluster, or a Docker engine. By default a local one.
        shards: Among how many processes a file of samples is shared out, each with some of the workers; 0 for
            none. By default a large file has them on Ray, and elsewhere above eight workers.
    """

    def __init__(
        self,
        *,
        workers: int | None = None,
        python: str | os.PathLike[str] | None = None,
        packages: Sequence[str] | None = None,
        isolation: str | None = None,
        backend: str | None = None,
        image: str | None = None,
        runtime: str | None = None,
        address: str | None = None,
        shards: int | None = None,
    ) -> None:
        choices = choose(
            backend=backend,
            workers=workers,
            python=python,
            packages=packages,
            isolation=isolation,
            image=image,
            runtime=runtime,
            address=address,
            shards=shards,
        )
        self._set_up(choices, parent=None)

    @staticmethod
    def shared(workers: int | None = None) -> Sandbox:
        """This process's own sandbox, whose workers stay warm between callers.

        The CODEEVAL_* variables set it up, and it closes when the interpreter exits. Do not close it.
        """
        with environment.naming_variables():
            choices = choose(workers=workers)
            with _opening:
                if choices not in _shared:
                    _shared[choices] = Sandbox(workers=workers)
                return _shared[choices]

    @property
    def workers(self) -> int:
        return self._workers

    @property
    def settings(self) -> dict[str, Any]:
        """What of this sandbox can change a verdict: `python`, `packages`, `isolation`, `backend` and its own."""
        return deepcopy(self._settings)

    def run_script(
        self,
        source: str,
        *,
        stdin: str | bytes = b"",
        files: Mapping[str, str | bytes] | None = None,
        fetch_files: Iterable[str] = (),
        limits: Limits = _DEFAULT_LIMITS,
    ) -> Outcome:
        """Run `source` as the main module. It has passed if it exits with code 0.

        `files` are put into its folder first, and `fetch_files` are read from there into `Outcome.files`; links are
        not followed. A path that leaves the folder, or files above `limits.file_bytes`, raise ValueError.
        """
        return _with_files(self, Job(source, limits, as_bytes(stdin)), files or {}, fetch_files)

    def run_commands(
        self,
        runs: Iterable[Command],
        *,
        build: Iterable[Command] = (),
        files: Mapping[str, str | bytes] | None = None,
        fetch_files: Iterable[str] = (),
        toolchain: Toolchain | None = None,
    ) -> list[Outcome]:
        """Run the steps of `build` in a folder that holds `files`, and then each of `runs` in a copy of that folder.

        The result has an outcome for each command that ran; a step that fails is the last. Builds share a worker
        and its cache, so a step must not run untrusted code. By default the toolchain is the programs that the
        commands name. One that is missing raises SettingError.
        """
        runs, steps, outcomes = list(runs), list(build), []
        built: dict[str, bytes] = {}
        fetch_files = [fetch_files] if isinstance(fetch_files, str) else list(fetch_files)
        if toolchain is None:
            named = {command.arguments[0] for command in (*steps, *runs)}
            toolchain = Toolchain(
                programs=sorted(name for name in named if "/" not in name or name[0] == "/")
            )
        if steps:
            given = script_files(files or {}, (), steps[0].limits)
            builder = equipped(self, Needs(toolchain=toolchain, builds=True))
            last = run_job(builder, Build(files=given.given if given else {}, steps=steps))
            outcomes, files, built = [*last.results, replace(last, results=(), files={})], None, last.files
            if not last.passed:
                return outcomes
        for run in runs:
            job = Job(tuple(run.arguments), run.limits, as_bytes(run.stdin), ScriptFiles(built, {}))
            outcomes.append(
                _with_files(equipped(self, Needs(toolchain=toolchain)), job, files or {}, fetch_files)
            )
        return outcomes

    def run_calls(
        self, source: str, function: str, calls: Iterable[Sequence[Any]], *, limits: Limits = _DEFAULT_LIMITS
    ) -> Outcome:
        """Load `source` once and call `function` with each sequence of arguments, up to the first failure.

        Arguments must be plain data. A returned iterator comes back as a list, and any other result that
        is not plain data as an object that equals nothing.
        """
        return run_job(self, Job(source, limits, Tests(entry_point=function, calls=encode_calls(calls))))

    def close(self) -> None:
        """Stop every program that is running, and leave no process or folder behind."""
        with self._equipping:
            self._is_closed = True
        with ExitStack() as stack:
            # This one closes last, since the others may share its backend.
            for sandbox in (self, *self._equipped.values()):
                stack.callback(sandbox._close)

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _set_up(self, choices: Choices, parent: Sandbox | None) -> None:
        self._choices = choices
        self._parent = parent
        self._equipped: dict[Needs, Sandbox] = {}
        self._equipping = ForkSafeLock()
        self._is_closed = False
        self._open()

    def _shared_backend(self) -> Callable[[Choices], Backend] | None:
        """A fork cannot share its parent's connection."""
        return self._backend.equip if self._pool.owner == os.getpid() else None

    def _open(self) -> None:
        shared = None if self._parent is None else self._parent._shared_backend()
        backend = (shared or open_backend)(self._choices)
        self._backend: Backend = backend
        self._settings = backend.settings
        self._workers = self._choices.workers or backend.capacity
        trial = trial_of(self._choices.needs)
        self._pool: Pool = Pool(backend.start_worker, self._workers, backend.cores, trial)
        self._close: Callable[[], object] = weakref.finalize(self, _close, self._pool, backend)
        try:
            if trial is not None:
                self._settings["needs"] = granted_in(self._pool.run(trial))
            if self._parent is None:
                check_packages(self._choices.packages, self._pool.run)
        except BaseException:
            self._close()
            raise


def opened_with(choices: Choices, parent: Sandbox | None = None) -> Sandbox:
    sandbox = object.__new__(Sandbox)
    sandbox._set_up(choices, parent)
    return sandbox


def equipped(sandbox: Sandbox, needs: Needs) -> Sandbox:
    """A sandbox like this one whose workers also have `needs`. It is made once, and closes with this one."""
    needs |= sandbox._choices.needs
    if needs == sandbox._choices.needs:
        return sandbox
    parent = sandbox._parent or sandbox
    with parent._equipping:
        if parent._is_closed:
            raise HarnessError("the sandbox is closed")
        if needs not in parent._equipped:
            choices = replace(parent._choices, needs=needs, workers=parent.workers)
            parent._equipped[needs] = opened_with(choices, parent)
        return parent._equipped[needs]


def run_job(sandbox: Sandbox, job: Job | Build) -> Outcome:
    """Wait for a worker and run a job on it. Not a method, because jobs are not public."""
    return parts_of(sandbox)[0].run(job)


def _with_files(
    sandbox: Sandbox, job: Job, files: Mapping[str, str | bytes], fetch: Iterable[str]
) -> Outcome:
    """What the job holds already is a build's doing, so it is no ground for a ValueError."""
    moved = script_files(files, fetch, job.limits) or job.files
    if moved and job.files:
        moved = replace(moved, given=moved.given | job.files.given)
    outcome = run_job(sandbox, replace(job, files=moved))
    return outcome if moved is None else replace(outcome, files=moved.as_spelt(outcome.files))


def parts_of(sandbox: Sandbox) -> tuple[Pool, Backend, Choices]:
    if sandbox._pool.owner != os.getpid():
        # The caller has forked, and the workers are its parent's.
        with _opening:
            if sandbox._pool.owner != os.getpid():
                sandbox._open()
    return sandbox._pool, sandbox._backend, sandbox._choices


def _close(pool: Pool, backend: Backend) -> None:
    if pool.owner == os.getpid():
        try:
            pool.close()
        finally:
            backend.close()
