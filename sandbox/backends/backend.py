"""What a sandbox needs of a backend, and how a backend speaks to the user."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sandbox.pool import Worker

# With no logging set up, a warning is printed on stderr.
announce = logging.getLogger("codeeval").warning


@dataclass(frozen=True, slots=True, kw_only=True)
class Backend:
    start_worker: Callable[[], Worker]
    settings: dict[str, Any]
    """All that can change a verdict."""
    capacity: int
    """How many workers it can keep busy."""
    cores: Sequence[int] = ()
    """The cores that workers may be pinned to, if they all share one machine."""
    close: Callable[[], object] = lambda: None
    """Called once every worker is closed."""


def last_line(output: bytes) -> str:
    """Where a process that has died says why."""
    return output.decode(errors="replace").strip().rpartition("\n")[2]
