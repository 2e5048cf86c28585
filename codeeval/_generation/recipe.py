"""The settings that decide what a model writes."""

from __future__ import annotations

import json
import math
import re
from dataclasses import dataclass, field
from typing import Any, Literal

from evalbase.errors import InputError

Api = Literal["chat", "completions", "function"]

_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\\\": "\\"}
_OWN_FIELDS = frozenset({"max_tokens", "seed", "stop", "temperature", "top_p"})


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What is None or empty is left to the model."""

    api: Api
    model: str
    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    stop: tuple[str, ...] = ()
    seed: int | None = None
    system: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.temperature is not None and not 0 <= self.temperature < math.inf:
            raise InputError(f"--temperature must be 0 or more, not {self.temperature}")
        if self.top_p is not None and not 0 < self.top_p <= 1:
            raise InputError(f"--top-p must be above 0 and at most 1, not {self.top_p}")
        if self.max_tokens is not None and self.max_tokens < 1:
            raise InputError(f"--max-tokens must be at least 1, not {self.max_tokens}")
        if "" in self.stop:
            raise InputError("--stop cannot be empty")
        if self.system is not None and self.api == "completions":
            raise InputError("the completions API has no system message; put it in --template")
        if taken := sorted(_OWN_FIELDS & self.extra.keys()):
            raise InputError(f"--extra cannot hold {taken[0]!r}; use --{taken[0].replace('_', '-')}")

    @property
    def extraction(self) -> Literal["stop", "chat"]:
        """A function may give either kind of text, and `chat` reads a bare body too."""
        return "stop" if self.api == "completions" else "chat"

    def seed_of(self, index: int) -> int | None:
        """One seed for all of a problem's samples would make them all the same."""
        return None if self.seed is None else self.seed + index


def unescaped(stop: str) -> str:
    """A line break is hard to type in a shell."""
    return re.sub(r"\\[nt\\]", lambda escape: _ESCAPES[escape[0]], stop)


def parse_extra(text: str | None) -> dict[str, Any]:
    try:
        extra = json.loads(text or "{}")
        json.dumps(extra, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"--extra is not valid JSON: {error}") from None
    if not isinstance(extra, dict):
        raise InputError('--extra must be a JSON object, such as {"top_k": 20}')
    return extra
