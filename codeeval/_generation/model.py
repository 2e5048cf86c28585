"""What generation needs of a model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from evalbase.chat import Choice


@dataclass(frozen=True, slots=True)
class Request:
    task_id: str
    index: int
    """Which of the problem's samples, from 0."""
    prompt: str


@dataclass(frozen=True, slots=True)
class Completion:
    choice: Choice
    tokens: int | None = None
    adjustments: tuple[str, ...] = ()
    """How the request had to differ from the recipe."""


class Model(Protocol):
    address: str | None
    """Without credentials."""
    default_concurrency: int

    async def complete(self, request: Request) -> Completion:
        """Raises `EndpointError` for anything that is not the model's own answer."""

    async def aclose(self) -> None: ...
