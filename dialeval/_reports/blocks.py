"""What a section is made of. Every string is plain text, which a renderer escapes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    text: str
    depth: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""  # Emphasised, before the text.


@dataclass(frozen=True)
class Verbatim:
    """Text with its lines as they are, such as a reply in Markdown."""

    text: str
    lead: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Paragraph]


@dataclass(frozen=True)
class Table:
    """A cell is one of the kinds below, or anything that reads well as text."""

    head: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class HeatMap(Table):
    """A table of `Shaded` cells, with the key to their colours."""


@dataclass(frozen=True)
class Bar:
    """A share from 0 to 1 as a length. The page also draws its interval."""

    share: float
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Rate(Bar):
    """A share as a percentage, which the page also draws."""


@dataclass(frozen=True)
class Shaded:
    share: float
    text: str
    note: str
    cases: Mapping[str, str]  # As in `Link`.


@dataclass(frozen=True)
class Link:
    """On the page, it shows the cases that have these facets (see transcripts.py), or that match `search`."""

    text: str
    cases: Mapping[str, str]


@dataclass(frozen=True)
class Links:
    items: Sequence[Link]
    separator: str


Block = Heading | Paragraph | Verbatim | Bullets | Table
