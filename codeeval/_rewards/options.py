"""The options of the reward functions."""

from __future__ import annotations

from dataclasses import dataclass

from codeeval._extraction import parse_mode
from codeeval._languages.choice import name_of
from evalbase.errors import InputError


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """How rewards are given. Plain values only, so that a reward function can be pickled."""

    problems: str | None = None
    language: str | None = None
    extract: str = "chat"
    partial_credit: bool = False
    allow_unsealed: bool = False
    skip_broken: bool = False
    timeout: float | str | None = None
    memory: int | str | None = None
    workers: int | None = None

    def __post_init__(self) -> None:
        parse_mode(self.extract)
        if self.language is not None:
            name_of(self.language)
        for name in ("partial_credit", "allow_unsealed", "skip_broken"):
            # The text "false" in a trainer's config would otherwise switch it on.
            if getattr(self, name) not in (True, False):
                raise InputError(f"{name} must be True or False, not {getattr(self, name)!r}")
