"""A sample's answer, where a set's own harness has its own field for it and its own cleaning."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from evalbase.files.jsonl import Record


@dataclass(frozen=True, slots=True, kw_only=True)
class OwnAnswers:
    field: str
    """It outranks `completion` and `solution`."""
    clean: Callable[[str], str] = str
    """What the harness makes of a raw answer before it runs it."""
    applies: Callable[[Record, str | None], bool] = lambda record, reference: True
    """Given a row with that field and its problem's reference: whether the field is the row's answer."""
    first_only: bool = False
    """Whether the harness scores only the first of a list of answers."""
    by_line: bool = False
    """Whether it matches rows to problems by their order."""

    def text_of(self, record: Record) -> str:
        given = record.get(self.field)
        if self.first_only and isinstance(given, list) and given and isinstance(given[0], str):
            return given[0]
        return record.text(self.field)
