"""What the tables are about."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Literal, NamedTuple

from dialeval._cases.dimensions import Language
from evalbase.config.validation import UserModel, read_yaml


class Words(NamedTuple):
    zh: str
    en: str

    def said(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en


class Measure(NamedTuple):
    name: Words
    unit: Words
    low: int
    high: int


class Choice(UserModel):
    name: Words
    values: tuple[Words, ...]


class Rows(UserModel):
    one: Words
    many: str  # English
    counter: str  # Chinese
    names: str
    pattern: Words


class Theme(UserModel):
    id: str
    domain: str
    rows: Rows
    occasions: tuple[Words, ...]
    category: Choice
    year: Words
    measures: tuple[Measure, Measure]
    flow: Measure  # has a column for each period
    periods: str
    link: Choice  # the key of the second table, whose columns are `linked` and `rate`
    linked: Measure
    rate: Measure
    product: Words  # the name of flow times rate


class Library(UserModel):
    format: Literal[1]
    names: dict[str, tuple[Words, ...]]
    periods: dict[str, tuple[Words, Words, Words, Words]]
    themes: tuple[Theme, ...]


@functools.cache
def library() -> Library:
    return read_yaml(Path(__file__).with_name("themes.yaml"), Library)
