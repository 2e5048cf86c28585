"""Seeded choices, and wordings in the language of a case."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import TypeVar

from dialeval._cases.dimensions import Language

T = TypeVar("T")


class TooFew(Exception):
    """There is too little to choose from."""


class Draw:
    def __init__(self, language: Language, rng: Random) -> None:
        self.language, self.rng = language, rng

    # Only `random()` is promised to give the same numbers on every Python.
    def one(self, items: Sequence[T]) -> T:
        if not items:
            raise TooFew
        return items[int(self.rng.random() * len(items))]

    def some(self, items: Sequence[T], count: int) -> list[T]:
        if count > len(items):
            raise TooFew
        left = list(items)
        return [left.pop(int(self.rng.random() * len(left))) for _ in range(count)]

    def number(self, low: int, high: int, step: int = 1) -> int:
        return self.one(range(low, high + 1, step))

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def say(self, chinese: str, english: str) -> str:
        return chinese if self.language == "zh" else english

    def fill(self, wording: str, **blanks: object) -> str:
        """A wording that is typed as `中文|English`."""
        return self.say(*wording.split("|")).format(**blanks)

    def phrase(self, *wordings: str, **blanks: object) -> str:
        """One of several such wordings."""
        return self.fill(self.one(wordings), **blanks)
