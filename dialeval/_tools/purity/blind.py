"""All that a reviewer or the classifier may see of a case."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from dialeval._cases.case import Case
from dialeval._stored import digest
from evalbase.text import encodable

# The version of the review sheet's format.
ITEM_PREFIX = "v1-"


@dataclass(frozen=True)
class BlindCase:
    """What is said. References, criteria, checks and the request for a plan all give the label away."""

    earlier: tuple[tuple[str, str], ...]
    prompt: str

    @classmethod
    def of(cls, source: Case | str | Sequence[str]) -> BlindCase:
        """From a case, from one message, or from a user's messages in order."""
        if isinstance(source, Case):
            return cls(tuple((turn.role, turn.content) for turn in source.context), source.prompt)
        *earlier, prompt = [source] if isinstance(source, str) else source
        return cls(tuple(("user", encodable(text)) for text in earlier), encodable(prompt))

    @property
    def text(self) -> str:
        return "\n".join([*(content for _, content in self.earlier), self.prompt])

    @property
    def item(self) -> str:
        """An id that hides the label and changes with the dialog. Its prefix keeps it text in a spreadsheet."""
        turns = [(role, content.strip()) for role, content in (*self.earlier, ("user", self.prompt))]
        return ITEM_PREFIX + digest(turns, 12)
