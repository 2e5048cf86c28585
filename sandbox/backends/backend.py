"""What a sandbox needs of a backend, and how a backend speaks to the user."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from sandbox.choices import Choices
from sandbox.pool import Worker

# With no logging set up, a warning is printed on stderr.
announce = logging.getLogger("codeeval").warning


class ShardLink(Protocol):
    """A connection to a shard. Its methods are as a `Worker`'s, but carry frames."""

    def pass_on(self, frame: bytes) -> bytes: ...

    def hang_up(self) -> None: ...

    def close(self) -> object: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Backend:
    start_worker: Callable[[], Worker]
    settings: dict[str, Any]
    """All that can change a verdict."""
    capacity: int
    """How many workers it can keep busy."""
    cores: Sequence[int] = ()
    """The cores that workers may be pinned to, if they all share one machine."""
    nodes: Sequence[int] = ()
    """The number of cores of each node, if it is a cluster."""
    start_shard: Callable[[int, Sequence[str]], ShardLink] | None = None
    """Takes its workers and the packages that it imports. By default a shard runs on this host."""
    equip: Callable[[Choices], Backend] | None = None
    """Gives a backend for other needs that shares this one's connection. By default another is opened."""
    close: Callable[[], object] = lambda: None
    """Called once every worker is closed."""


def last_line(output: bytes) -> str:
    """Where a process that has died says why."""
    return output.decode(errors="replace").strip().rpartition("\n")[2]
