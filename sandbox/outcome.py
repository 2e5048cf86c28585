"""What happened to one program."""

from __future__ import annotations

import binascii
from dataclasses import dataclass, field, replace
from typing import Any

from sandbox.guest import values
from sandbox.guest.status import SLOW_CALL, Status

__all__ = ["SLOW_CALL", "Outcome", "Status", "outcome_from_reply"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    status: Status
    cpu_seconds: float = 0.0
    exception: str | None = None
    """The name of the exception's class."""
    message: str = ""
    """The exception's text, or how the process ended."""
    missing_module: str | None = None
    failing_call: str | None = None
    """The last call that the tests made before the failure, abridged."""
    returned: str | None = None
    """What that call returned, abridged; None if it did not return."""
    failing_test: str | None = None
    """The line of the tests that failed."""
    results: tuple[Any, ...] = ()
    """From `run_calls`, if every call returned: their values."""
    exit_code: int | None = None
    """None if the process did not end by itself; minus the signal if one killed it."""
    stdout: bytes = b""
    """From `run_script` and `run_commands` only, as is `stderr`."""
    stderr: bytes = b""
    files: dict[str, bytes] = field(default_factory=dict, hash=False)
    """From those two as well: those of the paths to fetch that were regular files at the end."""

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED


def outcome_from_reply(reply: dict[str, Any]) -> Outcome:
    if reply.get("earlier"):  # the steps of a build before its last
        return replace(
            outcome_from_reply({**reply, "earlier": ()}),
            results=tuple(map(outcome_from_reply, reply["earlier"])),
        )
    try:
        results = tuple(values.Decoder(values.Opaque).decode(tree) for tree in reply.get("results") or ())
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        # The program chose these values, and its Python may allow one that ours does not.
        message = f"a result cannot be rebuilt outside the sandbox: {str(error)[:200]}"
        return Outcome(status=Status.RUNTIME_ERROR, cpu_seconds=reply["cpu_seconds"], message=message)
    return Outcome(
        status=Status(reply["status"]),
        cpu_seconds=reply["cpu_seconds"],
        exception=reply.get("exception"),
        message=reply.get("message", ""),
        missing_module=reply.get("missing_module"),
        failing_call=reply.get("call"),
        returned=reply.get("returned"),
        failing_test=reply.get("test"),
        results=results,
        exit_code=reply["exit_code"],
        stdout=reply.get("stdout", "").encode("latin-1"),
        stderr=reply.get("stderr", "").encode("latin-1"),
        files={path: binascii.a2b_base64(content) for path, content in reply.get("files", {}).items()},
    )
