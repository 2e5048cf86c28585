"""The word lists that the operators draw on. They are curated so that no library's version changes the noise."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Literal

from dialeval._records.validation import Form, read_yaml


class Lexicon(Form):
    homophone: dict[str, str]
    input_method: dict[str, str]
    mixed_language: dict[str, str]
    traditional: dict[str, str]
    function_word: tuple[str, ...]
    filler: tuple[str, ...]
    foreign_filler: tuple[str, ...]


class Tables(Form):
    format: Literal[1]
    zh: Lexicon
    en: Lexicon
    emoji: tuple[str, ...]


@cache
def tables() -> Tables:
    return read_yaml(Path(__file__).with_name("tables.yaml"), Tables)
