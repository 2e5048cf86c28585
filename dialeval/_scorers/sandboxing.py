"""The sandbox of one run: started when a check first needs it, and tried only once."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from typing import Any

from codeeval import HarnessError, Outcome, Sandbox, SettingError, Status


class NoSandboxError(HarnessError):
    """The sandbox cannot start, so no check that needs it can be made."""


def raise_on_harness_error(outcome: Outcome) -> Outcome:
    """The outcome, unless the sandbox itself failed: that must count against neither reply nor case."""
    if outcome.status is Status.HARNESS_ERROR:
        raise HarnessError(f"the sandbox failed: {outcome.message}")
    return outcome


class SandboxStarter:
    """With no arguments for a sandbox of its own, it borrows the process's shared one."""

    def __init__(self, arguments: Mapping[str, Any] | None = None) -> None:
        self.failure = ""
        self._arguments = arguments
        self._own: Sandbox | None = None
        self._sandbox: Sandbox | None = None
        self._lock = threading.Lock()

    def __call__(self) -> Sandbox:
        with self._lock:
            if self._sandbox is None and not self.failure:
                try:
                    self._own = Sandbox(**self._arguments) if self._arguments else None
                    sandbox = self._own or Sandbox.shared()
                    # Its workers start with their first program.
                    sandbox.run_script("pass")
                except (HarnessError, SettingError, OSError) as error:
                    self.failure = str(error) or type(error).__name__
                else:
                    self._sandbox = sandbox
            if self._sandbox is None:
                raise NoSandboxError(self.failure)
            return self._sandbox

    def close(self) -> None:
        with self._lock:
            # The thread of a cancelled check may still ask, and must not start another.
            self._sandbox, self.failure = None, self.failure or "the run has ended"
            if self._own:
                self._own.close()
