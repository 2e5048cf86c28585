"""Replaces the personal details in a dialog with placeholders.

Every pattern has a bounded length, or can start only once in a stretch that it scans, so time is linear.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from dialeval._tools.upkeep.masking.accounts import find_accounts
from dialeval._tools.upkeep.masking.addresses import find_addresses
from dialeval._tools.upkeep.masking.details import Detail, Kind
from dialeval._tools.upkeep.masking.names import find_names
from dialeval._tools.upkeep.masking.numbers import find_numbers

CAN_MISS = (
    "Masking goes by patterns, so read every draft before you share it. It can miss names that nothing "
    "introduces, nicknames, addresses without a number, numbers split over messages or disguised, foreign "
    "formats, passwords, and facts that identify a person, such as a birthday, an employer or an illness."
)
LONGEST_TERM = 80

_INVISIBLE = re.compile("[\u00ad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_CUE_CHARS = 60


def mask_dialog(
    texts: Sequence[str], known: Mapping[str, Kind] | None = None
) -> tuple[list[str], Counter[str]]:
    """The masked texts, and how many different details of each kind they held. `known` are masked anywhere."""
    texts = [_INVISIBLE.sub("", text) for text in texts]
    plain = [_plain(text) for text in texts]
    found = [_details(text, before[-_CUE_CHARS:]) for before, text in zip(["", *plain], plain, strict=False)]
    terms = {_lower(_plain(term)): (kind, _lower(_plain(term))) for term, kind in (known or {}).items()}
    # A detail found in one message is masked in all the others too.
    for text, details in zip(plain, found, strict=True):
        for start, end, kind, value in details:
            if end - start > 1:
                terms[_lower(text[start:end])] = kind, value
    lengths: dict[str, set[int]] = {}
    for term in terms:
        if len(term) <= LONGEST_TERM:
            lengths.setdefault(term[:2], set()).add(len(term))
    counts: Counter[str] = Counter()
    placeholders: dict[str, str] = {}
    masked = []
    for text, shadow, details in zip(texts, plain, found, strict=True):
        parts, position = [], 0
        for start, end, kind, value in _apart([*details, *_repeats(shadow, terms, lengths)]):
            if value not in placeholders:
                counts[kind] += 1
                placeholders[value] = f"[{kind}_{counts[kind]}]"
            parts += [text[position:start], placeholders[value]]
            position = end
        masked.append("".join(parts) + text[position:])
    return masked, counts


def _details(text: str, before: str) -> list[Detail]:
    finders = (
        find_accounts(text),
        find_numbers(text, before),
        find_addresses(text),
        find_names(text, before),
    )
    return _apart(detail for finder in finders for detail in finder)


def _apart(details: Iterable[Detail]) -> list[Detail]:
    """In order. Of two that overlap, the second keeps what sticks out, so that no part is left in the clear."""
    kept, position = [], 0
    for detail in sorted(details, key=lambda detail: (detail.start, -detail.end)):
        if detail.end > position:
            kept.append(detail._replace(start=max(detail.start, position)))
            position = detail.end
    return kept


def _repeats(
    text: str, terms: Mapping[str, tuple[Kind, str]], lengths: Mapping[str, set[int]]
) -> Iterator[Detail]:
    lower = _lower(text)
    for start in range(len(text)):
        for length in lengths.get(lower[start : start + 2], ()):
            end = start + length
            term = terms.get(lower[start:end]) if end <= len(text) else None
            if term is None or _joins(lower, start) or _joins(lower, end):
                continue
            # Will and May are names only with a capital.
            if not (
                term[0] == "NAME" and text[start:end].islower() and text[start:end].isalpha() and length < 6
            ):
                yield Detail(start, end, *term)


def _joins(text: str, place: int) -> bool:
    """Whether a place is inside a Latin word or a number."""
    around = text[place - 1 : place + 1] if place else ""
    return len(around) == 2 and around.isascii() and (around.isalpha() or around.isdigit())


def _lower(text: str) -> str:
    return text.replace("İ", "I").lower()  # İ is the only letter that lower() lengthens.


def _plain(text: str) -> str:
    """With full-width and other variant forms made ordinary, each character staying in its place."""
    return text if text.isascii() else "".join(map(_plain_char, text))


@cache
def _plain_char(char: str) -> str:
    if (digit := unicodedata.digit(char, None)) is not None:
        return str(digit)
    if unicodedata.category(char) == "Pd" or char == "−":
        return "-"
    plain = unicodedata.normalize("NFKC", char)
    return "'" if char == "’" else plain if len(plain) == 1 else char
