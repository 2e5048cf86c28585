"""The process of a shard, on this host."""

from __future__ import annotations

import shutil
import subprocess
import tempfile

from sandbox.backends.backend import last_line
from sandbox.backends.link import Link
from sandbox.backends.spawning import python_calling
from sandbox.pool import WorkerLost

_GRACE_SECONDS = 60


class ShardProcess:
    def __init__(self, sources: str = "") -> None:
        """`sources` is the folder of a copy of our code, which the process removes when it ends."""
        self._sources = sources
        self._link = Link()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        with self._link.far_end as theirs:
            self._process = subprocess.Popen(
                python_calling("sandbox.shards", "main", sources),
                stdin=theirs.fileno(),
                stdout=self._log,
                stderr=self._log,
                start_new_session=True,
            )

    def pass_on(self, frame: bytes) -> bytes:
        try:
            return self._link.pass_on(frame)
        except EOFError:
            raise WorkerLost(self.close() or "its process died") from None

    def hang_up(self) -> None:
        self._link.hang_up()

    def close(self) -> str:
        """Returns the last line that the process wrote."""
        if self._log.closed:
            return ""
        self._link.close(_GRACE_SECONDS)
        self._process.kill()
        self._process.wait()
        if self._sources:  # in case it was killed
            shutil.rmtree(self._sources, ignore_errors=True)
        with self._log:
            self._log.seek(0)
            return last_line(self._log.read())
