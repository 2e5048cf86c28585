"""The sandbox of one run: started when a check first needs it, and tried only once."""

from __future__ import annotations

import threading

from codeeval import Sandbox
from codeeval._shared import shared_sandbox
from sandbox.errors import HarnessError, SettingError


class NoSandboxError(HarnessError):
    """The sandbox cannot start, so no check that needs it can be made."""


class SandboxStarter:
    def __init__(self) -> None:
        self.failure = ""
        self._sandbox: Sandbox | None = None
        self._lock = threading.Lock()

    def __call__(self) -> Sandbox:
        with self._lock:
            if self._sandbox is None and not self.failure:
                try:
                    sandbox = shared_sandbox()
                    # Its workers start with their first program.
                    sandbox.run_script("pass")
                except (HarnessError, SettingError, OSError) as error:
                    self.failure = str(error) or type(error).__name__
                else:
                    self._sandbox = sandbox
        if self._sandbox is None:
            raise NoSandboxError(self.failure)
        return self._sandbox
