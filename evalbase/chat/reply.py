"""What an endpoint answered."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise

from evalbase.chat.dialect import Adjustment

_NOT_ASCII = bytes(range(128, 256))


@dataclass(frozen=True)
class Token:
    text: str
    data: bytes  # its UTF-8, which may be part of a character
    logprob: float  # minus infinity where the server gave a placeholder
    alternatives: tuple[Token, ...] = ()  # the likeliest tokens at this place, maybe fewer than asked


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # as the model wrote them, so not always JSON


@dataclass(frozen=True)
class Usage:
    """Token counts; None where the server gave none."""

    prompt_tokens: int | None = None
    completion_tokens: int | None = None

    @classmethod
    def reported(cls, *counts: object) -> Usage:
        """From what a server sent, of which only a plausible count is kept."""
        return cls(*(count if type(count) is int and 0 <= count < 10**12 else None for count in counts))

    def __add__(self, other: Usage) -> Usage:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Usage(*(None if a is None or b is None else a + b for a, b in pairs))


@dataclass(frozen=True)
class Choice:
    text: str  # the answer alone; empty if the model only reasoned, refused or called tools
    raw_text: str = ""  # the content as it came, with any inline reasoning
    reasoning: str = ""
    finish_reason: str | None = None  # the server's own word
    refusal: str | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    tokens: tuple[Token, ...] = ()  # empty without logprobs; may cover the reasoning too

    @property
    def cut_off(self) -> bool:
        """The cap on tokens, or the end of the context, stopped it."""
        return self.finish_reason in ("length", "max_tokens", "model_length")

    @property
    def filtered(self) -> bool:
        return self.finish_reason in ("content_filter", "sensitive")

    def token_at(self, index: int) -> Token | None:
        """The token in which `text[index]` starts, or None if the tokens do not spell the text."""
        if not self.tokens or not 0 <= index < len(self.text):
            return None
        token = self._aligned(index, ignoring=b"")
        # Ollama sends U+FFFD for each byte of a split character, even in `bytes`. The ASCII still lines up.
        if token is None and self.text[index].isascii():
            return self._aligned(index, ignoring=_NOT_ASCII)
        return token

    def _aligned(self, index: int, ignoring: bytes) -> Token | None:
        spelt = [token.data.translate(None, ignoring) for token in self.tokens]
        # From the end, because the reasoning comes first and may hold a draft of the answer.
        start = b"".join(spelt).rfind(self.text.encode().translate(None, ignoring))
        if start < 0:
            return None
        offset = start + len(self.text[:index].encode().translate(None, ignoring))
        return self.tokens[bisect_right(list(accumulate(map(len, spelt))), offset)]


@dataclass(frozen=True)
class Reply:
    """Exactly `n` choices. Where they took several requests, the usage is their sum."""

    choices: tuple[Choice, ...]
    usage: Usage = Usage()
    model: str | None = None  # as the server names it
    adjustments: tuple[Adjustment, ...] = ()  # how the request differed from what was asked

    @property
    def choice(self) -> Choice:
        return self.choices[0]


def prompt_stopped_growing(prompt_tokens: Iterable[int | None]) -> bool:
    """Given `usage.prompt_tokens` for each turn of a dialog: is the server silently dropping old messages?"""
    return any(later <= earlier for earlier, later in pairwise(filter(None, prompt_tokens)))
