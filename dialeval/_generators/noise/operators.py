"""The noise operators. Each proposes edits to the clean text, and `garble` applies some of those allowed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple

from dialeval._cases.dimensions import has_chinese
from dialeval._generators.noise.protection import Protection
from evalbase.config.validation import UserModel, read_yaml

OPERATORS_PER_TEXT = 3

_CLAUSE_START = re.compile(
    r"\A|(?<=[，。？！；])(?=\w)|(?<=[a-z0-9]{2}[,?!] )(?=\w)|(?<=[a-z0-9]{4}\. )(?=\w)"
)
_CLAUSE_END = re.compile(r"(?<=[一-鿿])(?=[，。！；])|(?<=[a-z])(?=, )|\Z")


class Lexicon(UserModel):
    """Word lists of our own, so that no library's version changes the noise."""

    homophone: dict[str, str]
    input_method: dict[str, str]
    mixed_language: dict[str, str]
    traditional: dict[str, str]
    function_word: tuple[str, ...]
    filler: tuple[str, ...]
    foreign_filler: tuple[str, ...]


class Tables(UserModel):
    format: Literal[1]
    zh: Lexicon
    en: Lexicon
    emoji: tuple[str, ...]


@cache
def tables() -> Tables:
    return read_yaml(Path(__file__).with_name("tables.yaml"), Tables)


class Edit(NamedTuple):
    start: int
    end: int
    choices: Sequence[str]


class Operator(NamedTuple):
    propose: Callable[[str, Lexicon], Iterable[Edit]]
    most_edits: int


class Garbled(NamedTuple):
    text: str
    operators: tuple[str, ...]


def _swaps(text: str, table: Mapping[str, str]) -> Iterator[Edit]:
    for word, replacements in table.items():
        pattern = rf"(?<![\w'’]){word}(?![\w'’])" if word.isascii() else word
        for found in re.finditer(pattern, text):
            yield Edit(*found.span(), replacements.split("/"))


def _insertions(text: str, places: re.Pattern[str], choices: Sequence[str]) -> list[Edit]:
    return [Edit(*found.span(), choices) for found in places.finditer(text)]


def _drops(text: str, words: Lexicon) -> list[Edit]:
    return [Edit(*found.span(), [""]) for word in words.function_word for found in re.finditer(word, text)]


def _mixes(text: str, words: Lexicon) -> list[Edit]:
    return list(_swaps(text, words.mixed_language)) or _insertions(text, _CLAUSE_START, words.foreign_filler)


OPERATORS = {
    "homophone": Operator(lambda text, words: _swaps(text, words.homophone), 3),
    "input_method": Operator(lambda text, words: _swaps(text, words.input_method), 2),
    "function_word": Operator(_drops, 3),
    "traditional": Operator(lambda text, words: _swaps(text, words.traditional), 5),
    "mixed_language": Operator(_mixes, 1),
    "emoji": Operator(lambda text, _: _insertions(text, _CLAUSE_END, tables().emoji), 2),
    "filler": Operator(lambda text, words: _insertions(text, _CLAUSE_START, words.filler), 2),
}


def garble(text: str, rng: Random, protected: Iterable[str] = ()) -> Garbled:
    """`text` after a few operators drawn at random. It always differs from `text`."""
    words = tables().zh if has_chinese(text) else tables().en
    protection = Protection(text, protected)
    edits: list[Edit] = []
    used: list[str] = []
    for name in rng.sample(list(OPERATORS), len(OPERATORS)):
        propose, most_edits = OPERATORS[name]
        allowed = [edit for edit in propose(text, words) if protection.allows(edit.start, edit.end)]
        before = len(edits)
        for edit in rng.sample(allowed, len(allowed)):
            # Edits never touch, as two in a row can make a phrase unreadable.
            if all(edit.start > other.end or edit.end < other.start for other in edits):
                edits.append(edit)
            if len(edits) - before == most_edits:
                break
        if len(edits) > before:
            used.append(name)
        if len(used) == OPERATORS_PER_TEXT:
            break
    if not edits:
        return Garbled(
            f"{rng.choice(words.filler).strip()}{rng.choice(tables().emoji)}\n{text}", ("filler", "emoji")
        )
    unused = {tuple(edit.choices): rng.sample(edit.choices, len(edit.choices)) for edit in edits}
    for start, end, choices in sorted(edits, key=lambda edit: edit.start, reverse=True):
        fresh = unused[tuple(choices)]
        text = text[:start] + (fresh.pop() if fresh else rng.choice(choices)) + text[end:]
    return Garbled(text, tuple(used))
