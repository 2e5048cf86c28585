"""The easy base tasks, and the questions drawn from them."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, Literal

from dialeval._cases.dimensions import Language
from dialeval._scorers.numbers import parse_reference
from evalbase.config.validation import UserModel, read_yaml

_OPERATIONS: dict[str, Callable[[int, int], int | Fraction]] = {
    "plus": operator.add,
    "minus": operator.sub,
    "times": operator.mul,
    "over": Fraction,
}
_AMOUNT = re.compile(r"\$?\{b\}(?: ?GB| kg|个人|个月|小时|公斤|[一-鿿])?")


@dataclass(frozen=True)
class Version:
    """One value of the fact on which a question turns, and the answer that follows from it."""

    value: str
    fact: str
    answer: str
    check: dict[str, Any]


@dataclass(frozen=True)
class BaseQuestion:
    setup: str
    ask: str
    fragments: list[str]
    true: Version
    other: Version  # What a slip of the tongue or a false claim is made from. Its answer differs.
    parameters: dict[str, Any]


class Phrasing(UserModel):
    setup: str
    fact: str
    ask: str
    fragments: str

    def question(self, values: dict[str, Any], true: Version, other: Version) -> BaseQuestion:
        fragments = self.fragments.format(**values).split("|")
        return BaseQuestion(self.setup.format(**values), self.ask, fragments, true, other, values)


class SumPhrasing(Phrasing):
    unit: str


class LookUpPhrasing(Phrasing):
    keys: tuple[str, ...]
    answers: tuple[str, ...]
    claim: str = "{}"


class Sum(UserModel):
    name: str
    domain: str
    a: tuple[int, int, int]
    operation: Literal["plus", "minus", "times", "over"]
    b: tuple[int, int, int]
    zh: SumPhrasing
    en: SumPhrasing

    def draw(self, rng: Random, language: Language) -> BaseQuestion:
        phrasing = self.zh if language == "zh" else self.en
        firsts, seconds = (range(first, last + 1, step) for first, last, step in (self.a, self.b))
        while True:
            a, pair = rng.choice(firsts), rng.sample(seconds, 2)
            results = [_OPERATIONS[self.operation](a, b) for b in pair]
            # All five numbers differ, so that repeating a given one is never right.
            if len({a, *pair, *results}) == 5 and all(result > 1 and result % 1 == 0 for result in results):
                break
        amount = _AMOUNT.findall(phrasing.fact)[0]
        versions = []
        for b, result in zip(pair, results, strict=True):
            answer = phrasing.unit.format(result)
            check = {"kind": "number", "value": answer if parse_reference(answer) else str(result)}
            versions.append(Version(amount.format(b=b), phrasing.fact.format(b=b), answer, check))
        return phrasing.question({"a": a, "b": pair[0]}, *versions)


class LookUp(UserModel):
    name: str
    domain: str
    zh: LookUpPhrasing
    en: LookUpPhrasing

    def draw(self, rng: Random, language: Language) -> BaseQuestion:
        phrasing = self.zh if language == "zh" else self.en
        keys, answers = phrasing.keys, [answer.split("/") for answer in phrasing.answers]
        shown = {}
        if "{x}" in phrasing.setup:
            answers = rng.sample(answers, len(keys))
            shown = {name: spellings[0] for name, spellings in zip("xyz", answers, strict=True)}
        versions = []
        for index in rng.sample(range(len(keys)), 2):
            key, spellings = keys[index], answers[index]
            check = {"kind": "slot", "value": spellings, "rivals": answers[:index] + answers[index + 1 :]}
            versions.append(
                Version(key, phrasing.fact.format(b=key), phrasing.claim.format(spellings[0]), check)
            )
        return phrasing.question({**shown, "b": versions[0].value}, *versions)


Task = Sum | LookUp


class TaskFile(UserModel):
    format: Literal[1]
    sums: tuple[Sum, ...]
    look_ups: tuple[LookUp, ...]


@cache
def tasks() -> tuple[Task, ...]:
    file = read_yaml(Path(__file__).with_name("tasks.yaml"), TaskFile)
    return (*file.sums, *file.look_ups)
