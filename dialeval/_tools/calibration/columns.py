"""Tells which columns of a table hold the judge's scores and the people's, and which of them pair up."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from evalbase.config.validation import fold
from evalbase.errors import InputError, suggestion
from evalbase.files.tables import column_key

ALL = "all"

_HUMAN = re.compile(r"(?<![a-z])(?:human|people|person|manual|rater|annotator|expert)|人工|人类|专家|标注")
_JUDGE = re.compile(
    r"judge|gpt|llm|claude|unieval|(?<![a-z])(?:auto|machine|model|ai(?![a-z]))|裁判|模型|机器|自动"
)
_NO_SCORE = re.compile(r"(?:^|[\W_])(?:id|index|no|level|repeat|tokens|seconds)$|编号|序号")
_FILLER = re.compile(r"(?:scores?|ratings?|[评打得]?分数?|\d+|[a-z])")
_SEPARATORS = r"[._\s:/-]+"

_GUESSES = {
    "dimension": ("dimension", "维度", "aspect", "criterion", "metric"),
    "group": (
        *("group", "scenario", "template", "question_id", "context_id", "dialog_id", "prompt_id", "case_id"),
        *("question", "prompt", "场景", "问题"),
    ),
    "system": ("system", "model", "系统", "模型"),
}


@dataclass(frozen=True)
class Columns:
    """What the user says of a table. Whatever is left out is guessed.

    A name in `judge`, `human` or `sub_scores` is a column, or the start of several, as `gpt4` is of
    `gpt4.Fluency`. A scale is such as "1-5".
    """

    judge: Sequence[str] = ()
    human: Sequence[str] = ()
    sub_scores: Sequence[str] = ()
    dimension: str | None = None
    group: str | None = None
    system: str | None = None
    judge_scale: str | None = None
    human_scale: str | None = None


class ColumnPair(NamedTuple):
    judges: Sequence[str]
    raters: Sequence[str]


@dataclass(frozen=True)
class Header:
    path: Path
    names: Sequence[str]
    numeric: Sequence[str]

    def label(self, role: str, typed: str | None) -> str | None:
        """The column for a role in `_GUESSES`."""
        spelt = {column_key(name): name for name in reversed(self.names)}
        if typed is None:
            guesses = (spelt.get(column_key(name)) for name in _GUESSES[role])
            return next(
                (name for name in guesses if name and (role == "group" or name not in self.numeric)), None
            )
        if column_key(typed) not in spelt:
            raise self._missing(typed)
        return spelt[column_key(typed)]

    def expand(self, typed: Sequence[str]) -> list[str]:
        found = []
        for name in typed:
            start = re.compile(re.escape(fold(name)) + r"(?:[._\s:/-]|\d+$)")
            exact = [column for column in self.names if column_key(column) == column_key(name)][:1]
            if not (own := exact or [column for column in self.numeric if start.match(fold(column))]):
                raise self._missing(name)
            found += own
        return list(dict.fromkeys(found))

    def pairings(self, columns: Columns) -> dict[str, ColumnPair]:
        """By what is scored, as `Fluency` in `gpt4.Fluency` and `human.Fluency`; or else one, under ALL."""
        judges, raters = self.expand(columns.judge), self.expand(columns.human)
        named = {*judges, *raters, *self.expand(columns.sub_scores)}
        free = [name for name in self.numeric if name not in named and not _NO_SCORE.search(fold(name))]
        raters = raters or [name for name in free if _HUMAN.search(fold(name))]
        judges = judges or _guess_judges([name for name in free if name not in raters])
        if not judges or not raters:
            raise self._unclear(f"the {'judge' if raters else 'people'}'s scores")
        if both := set(judges) & set(raters):
            raise InputError(f"{min(both)!r} cannot be both the judge's column and the people's", self.path)
        typed = [*columns.judge, *columns.human]
        ours, theirs = _by_aspect(judges, typed), _by_aspect(raters, typed)
        shared = {
            _aspect(theirs[key][0], typed) or ALL: ColumnPair(ours[key], theirs[key])
            for key in theirs
            if key in ours
        }
        spelt_out = {name for name in (*judges, *raters) if column_key(name) in map(column_key, typed)}
        paired = {name for pairing in shared.values() for side in pairing for name in side}
        nested = any("." in name for name in {*judges, *raters} - spelt_out)
        if shared and spelt_out <= paired and (nested or len(shared) > 1 or paired == {*judges, *raters}):
            return shared
        # The fields of one object score different things, whose mean is no rater's score.
        for side in (judges, raters):
            owners = [name.partition(".")[0] for name in side if "." in name and name not in spelt_out]
            if len(set(owners)) < len(owners):
                raise self._unclear("scores of the same thing")
        return {ALL: ColumnPair(judges, raters)}

    def _missing(self, typed: str) -> InputError:
        known = suggestion(typed, self.names) or f"; it has: {', '.join(self.names[:40])}"
        return InputError(f"has no column {typed!r}{known}", self.path)

    def _unclear(self, what: str) -> InputError:
        return InputError(
            f"cannot tell which columns hold {what}; name them with --judge and --human. "
            f"Columns of numbers: {', '.join(self.numeric[:40]) or 'none'}",
            self.path,
        )


def _guess_judges(names: Sequence[str]) -> list[str]:
    if found := [name for name in names if _JUDGE.search(fold(name))]:
        return found
    if len({name.partition(".")[0] for name in names}) == 1:
        return list(names)
    return [name for name in names if fold(name) == "score"]


def _by_aspect(names: Sequence[str], typed: Sequence[str]) -> Mapping[str, list[str]]:
    found = defaultdict(list)
    for name in names:
        found[column_key(_aspect(name, typed))].append(name)
    return found


def _aspect(name: str, typed: Sequence[str]) -> str:
    """A column's name without who gave the score."""
    if "." in name:
        return name.rpartition(".")[2]
    return " ".join(
        word
        for word in re.split(_SEPARATORS, name)
        if not (_HUMAN.search(key := fold(word)) or _JUDGE.search(key) or _FILLER.fullmatch(key))
        and key not in map(fold, typed)
    )
