"""What runs on a node. This module is sent by value and brings the rest, so a node needs only Ray and numpy."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path
from typing import Any


class Host:
    """Holds one worker of the process backend, or one shard."""

    _held: Any = None
    _is_shard = False

    def open(self, sources: dict[str, bytes], choices: dict[str, Any]) -> dict[str, Any]:
        """Returns the worker's settings, or why there can be none on this node."""
        with tempfile.TemporaryDirectory(prefix="codeeval-") as folder:
            _unpack(sources, folder)
            try:
                return self._start(choices)
            finally:
                sys.path.remove(folder)

    def open_shard(self, sources: dict[str, bytes]) -> None:
        folder = tempfile.mkdtemp(prefix="codeeval-")
        _unpack(sources, folder)
        from sandbox.backends.shard_process import ShardProcess

        self._held, self._is_shard = ShardProcess(folder), True

    def exchange(self, frame: bytes) -> bytes:
        from sandbox.backends.link import pickled
        from sandbox.guest import wire
        from sandbox.pool import WorkerLost

        try:
            if self._is_shard:
                return bytes(self._held.pass_on(frame))
            return wire.pack(self._held.exchange(wire.unpack(frame)))
        except WorkerLost as error:
            return pickled(error) if self._is_shard else wire.pack({"lost": str(error)})

    def close(self) -> None:
        if self._held is not None:
            self._held.close()

    def _start(self, choices: dict[str, Any]) -> dict[str, Any]:
        from sandbox.choices import Isolation
        from sandbox.errors import HarnessError, SettingError
        from sandbox.host import choose_isolation
        from sandbox.interpreter import find_interpreter
        from sandbox.needs import Needs

        try:
            isolation = choose_isolation(Isolation(choices["isolation"]))
            interpreter = find_interpreter(choices["python"], choices["packages"], Needs(**choices["needs"]))
        except (HarnessError, SettingError) as error:
            return {"error": f"on a Ray node: {error}", "is_setting": isinstance(error, SettingError)}
        from sandbox.backends.process import LocalWorker

        self._held = LocalWorker(interpreter, isolation, as_grandchild=True)
        return {"settings": interpreter.settings(isolation)}


def _unpack(sources: dict[str, bytes], folder: str) -> None:
    for name, source in sources.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(source)
    sys.path.insert(0, folder)
