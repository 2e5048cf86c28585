"""What a finder reports."""

from __future__ import annotations

from typing import Literal, NamedTuple

Kind = Literal["PHONE", "ID", "CARD", "NUMBER", "EMAIL", "ACCOUNT", "ADDRESS", "NAME", "PRIVATE"]

HAN = "\u4e00-\u9fff"


class Detail(NamedTuple):
    start: int
    end: int
    kind: Kind
    value: str  # The same for two spellings of one detail.
