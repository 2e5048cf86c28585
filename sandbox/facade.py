"""The sandbox as callers see it."""

from __future__ import annotations

import functools
import os
import weakref
from collections.abc import Iterable, Sequence
from typing import Any

from sandbox import environment
from sandbox.errors import SettingError
from sandbox.host import choose_isolation, usable_cores
from sandbox.interpreter import find_interpreter
from sandbox.job import Job, Tests, encode_calls
from sandbox.limits import Limits
from sandbox.outcome import Outcome
from sandbox.pool import Pool

_DEFAULT_LIMITS = Limits()


class Sandbox:
    """Runs untrusted Python. Safe to share between threads; close it, or use it in a `with` block.

    A program that fails is an `Outcome`. A sandbox that fails raises `HarnessError`. An argument that is
    left out is read from its variable: CODEEVAL_WORKERS, CODEEVAL_PYTHON and so on.

    Args:
        workers: How many programs may run at once. By default, one for each usable core.
        python: The interpreter that programs run under. By default, this one.
        packages: What programs may import besides the standard library and numpy.
        isolation: "auto" (the default), "landlock", "bubblewrap", or "none" for resource limits only.
    """

    def __init__(
        self,
        *,
        workers: int | None = None,
        python: str | os.PathLike[str] | None = None,
        packages: Sequence[str] | None = None,
        isolation: str | None = None,
    ) -> None:
        workers = environment.whole_number("WORKERS") if workers is None else workers
        if workers is not None and workers < 1:
            raise SettingError(f"--workers must be at least 1, not {workers}")
        self._workers = workers or usable_cores()
        self._isolation = choose_isolation(isolation or environment.text("ISOLATION") or "auto")
        self._interpreter = find_interpreter(
            python or environment.text("PYTHON"),
            environment.names(environment.text("PACKAGES") or () if packages is None else packages),
        )
        self._open_pool()

    @property
    def workers(self) -> int:
        return self._workers

    @property
    def settings(self) -> dict[str, Any]:
        """What of this sandbox can change a verdict: `python`, `packages` and `isolation`."""
        return {
            "python": self._interpreter.version,
            "packages": dict(self._interpreter.packages),
            "isolation": str(self._isolation),
        }

    def run_script(
        self, source: str, *, stdin: str | bytes = b"", limits: Limits = _DEFAULT_LIMITS
    ) -> Outcome:
        """Run `source` as the main module. It has passed if it exits with code 0."""
        data = stdin.encode(errors="surrogateescape") if isinstance(stdin, str) else bytes(stdin)
        return run_job(self, Job(source, limits, data))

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
        self._close_pool()

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open_pool(self) -> None:
        from sandbox.local import LocalWorker  # Linux only

        self._pool = Pool(
            functools.partial(LocalWorker, self._interpreter, self._isolation),
            self._workers,
            sorted(os.sched_getaffinity(0)),
        )
        self._close_pool = weakref.finalize(self, self._pool.close)


def run_job(sandbox: Sandbox, job: Job) -> Outcome:
    """Wait for a worker and run a job on it. Not a method, because jobs are not public."""
    if sandbox._pool.owner != os.getpid():
        # The caller has forked, and the workers are its parent's.
        sandbox._open_pool()
    return sandbox._pool.run(job)
