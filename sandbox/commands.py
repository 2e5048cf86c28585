"""Commands, and the builds that come before them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sandbox.limits import Limits, limits_as_dict
from sandbox.script_files import encoded, room_for_files
from sandbox.toolchain import words

COMMAND_LIMITS = Limits(cpu_seconds=15, processes=32)


@dataclass(frozen=True, slots=True)
class Command:
    """A program and its arguments. No shell reads them."""

    arguments: Sequence[str]
    stdin: str | bytes = field(default=b"", kw_only=True)
    limits: Limits = field(default=COMMAND_LIMITS, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "arguments", words(self.arguments, "a command"))
        if not self.arguments:
            raise ValueError("a command needs a program")


@dataclass(frozen=True, slots=True, kw_only=True)
class Build:
    """Steps that share a folder, up to the first that fails. A builder runs them."""

    files: Mapping[str, bytes]
    steps: Sequence[Command]
    products: Sequence[str] = ("*",)
    """Patterns for the files that the last step's outcome brings back."""
    preparation: Build | None = None
    """Each builder runs this once, to fill ${CACHE}. It must hold no untrusted code."""
    warm: Sequence[str] = ()
    """A compiler that stays for later builds, and stands in for the first step. `guest/builds.py` has its protocol."""

    @property
    def limits(self) -> Limits:
        """Room for any one step, and for a warm compiler beside it."""
        each = [step.limits for step in self.steps]
        each += [self.preparation.limits] if self.preparation else []
        most = {
            name: max(getattr(limits, name) for limits in each)
            for name in ("memory_bytes", "file_bytes", "processes")
        }
        return replace(each[0], **most)

    def to_request(self) -> dict[str, Any]:
        steps = [
            {
                "command": step.arguments,
                "warm": () if number else self.warm,
                "stdin": as_bytes(step.stdin).decode("latin-1"),
                "limits": limits_as_dict(step.limits),
            }
            for number, step in enumerate(self.steps)
        ]
        return {
            "steps": steps,
            "given": encoded(self.files),
            "products": self.products,
            "room": room_for_files(self.steps[-1].limits),
            "preparation": self.preparation and self.preparation.to_request(),
        }


def as_bytes(stdin: str | bytes) -> bytes:
    return stdin.encode(errors="surrogateescape") if isinstance(stdin, str) else bytes(stdin)
