"""Where a reply names each candidate."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from dialeval._scorers.checks.slots.spelling import canonical, plain

_CLOCK = re.compile(r"(\d:\d\d)([ap]m)?")
_WEEKDAY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)day")
_DATE = re.compile(r"(?:\d+月)?\d+号")
_TIME = re.compile(r"\d+:\d\d(?:[ap]m)?")
_HUES = "银金灰红橙黄绿青蓝紫粉棕黑白"
_BOLD = re.compile(r"(\*\*|__)(?=\S)[^\n]{1,200}?\1")
# Each span costs a reading of the text before it, and so much bold singles out nothing.
_MOST_BOLD, _LONGEST_WITH_BOLD = 12, 4000
_AMOUNT = re.compile(r"(\D{0,2}?)\d+(?:\.\d+)?(\D{0,12})")


@dataclass(frozen=True)
class NameSpan:
    candidate: int
    start: int
    end: int


class Candidates:
    """The spellings of each candidate. Where two overlap in a reply, the longer one counts."""

    def __init__(self, candidates: Sequence[Sequence[str]]) -> None:
        spellings = [plain(spelling) for candidate in candidates for spelling in candidate]
        self._names = [
            name
            for name in spellings
            if re.search("[一二两三四五六七八九十]", name) and canonical(name) == name
        ]
        self.forms = [[self.read(spelling) for spelling in candidate] for candidate in candidates]
        implied: dict[str, set[int]] = {}
        for index, forms in enumerate(self.forms):
            for form in chain.from_iterable(map(_looser, forms)):
                implied.setdefault(form, set()).add(index)
        self._owners = {form: min(owners) for form, owners in implied.items() if len(owners) == 1}
        self._owners |= {form: index for index, forms in enumerate(self.forms) for form in forms}
        # 银白色 is another colour than 白色.
        blends = (hue + form for form in self._owners if re.fullmatch(f"[{_HUES}]色", form) for hue in _HUES)
        self._owners = dict.fromkeys(blends, len(self.forms) + 1) | self._owners
        self._pattern = re.compile("|".join(map(_bounded, sorted(self._owners, key=len, reverse=True))))

    def read(self, text: str) -> str:
        return canonical(plain(text), self._names)

    def named_in(self, text: str) -> bool:
        return bool(self._pattern.search(self.read(text)))

    def mentions(self, text: str) -> list[NameSpan]:
        """`text` is what `read` returned."""
        return [NameSpan(self._owners[found[0]], *found.span()) for found in self._pattern.finditer(text)]

    def bold(self, reply: str) -> list[tuple[int, int]]:
        """Where the reply's bold stands in what `read` returns for it."""
        spans = [found.span() for found in _BOLD.finditer(reply)]
        if len(spans) > _MOST_BOLD or len(reply) > _LONGEST_WITH_BOLD:
            return []
        return [(len(self.read(reply[:start])), len(self.read(reply[:end]))) for start, end in spans]

    def unlisted(self, text: str) -> list[NameSpan]:
        """Weekdays, dates, times or amounts like the right one that are no candidate, as one more rival."""
        kinds = "|".join(dict.fromkeys(filter(None, map(_kind, self.forms[0]))))
        if not kinds:
            return []
        rest = self._pattern.sub(lambda known: "\0" * len(known[0]), text)
        return [
            NameSpan(len(self.forms), *found.span())
            for found in re.finditer(kinds, rest)
            if not any(form.endswith(f"月{found[0]}") for form in self.forms[0])
        ]


def _kind(form: str) -> str | None:
    """A pattern for every value of the same kind: any weekday, or any number with this unit."""
    for kind in (_WEEKDAY, _DATE, _TIME):
        if kind.search(form):
            return rf"(?<!\d){kind.pattern}"
    if amount := _AMOUNT.fullmatch(form):
        return rf"{re.escape(amount[1])}(?<![\d.])\d+(?:\.\d+)?{re.escape(amount[2])}"
    return None


def _looser(form: str) -> Iterator[str]:
    """3点 may stand for 下午3点, and lattes for latte, unless two candidates could be meant."""
    if clock := _CLOCK.search(form):
        for half in ("",) if clock[2] else ("am", "pm"):
            yield form[: clock.start()] + clock[1] + half + form[clock.end() :]
    elif re.search("[a-z]{3}$", form):
        yield from (f"{form}s", form.replace("-", " "), form.replace(" ", "-"))


def _bounded(form: str) -> str:
    """A pattern that finds 3号 neither in 13号 nor in 1.3号, and no word inside a longer one."""
    before = after = ""
    if form[0].isdigit():
        before = r"(?<![\da-z])(?<!\d[.:])"
    elif form[0].isascii() and form[0].isalpha():
        before = r"(?<![a-z])(?<![a-z]')"
    if form[-1].isdigit():
        after = r"(?![\da-z月]|[.:]\d)"
    elif form[-1].isascii() and form[-1].isalpha():
        after = r"(?![a-z\d])"
    elif not form[-1].isascii():
        after = "(?![路街](?![上过]))"  # 南京路 is not 南京.
    return before + re.escape(form) + after
