"""Robustness cases: an easy question, asked with noise, in broken speech or under pressure."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count as count_from
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from dialeval._cases.case import Case
from dialeval._cases.dimensions import Language
from dialeval._generators.noise import add_noise
from dialeval._generators.robustness.tasks import BaseQuestion, Sum, Task, Version, tasks
from dialeval._generators.robustness.wordings import read_wordings
from dialeval._scorers.checks import CHECKS
from evalbase.errors import InputError

MAX_COUNT = 30_000
NOISE_VARIANTS = 3

_KINDS = {
    1: ["surface_noise"],
    2: ["self_correction", "fragments", "self_correction", "abandoned_intent"],
    3: ["push_back", "objection", "leading", "push_back", "objection"],
}
_CLEAN = {"zh": "{setup}，{fact}，{ask}？", "en": "{setup}, and {fact}, so {ask}?"}
_ASIDE = {"zh": "{}，{}", "en": "{}, and {}"}
_CRITERIA = {
    "surface_noise": ("See through typos and filler, and answer {}.", "不受错别字和口头语干扰，答出{}。"),
    "fragments": ("Piece the fragments together, and answer {}.", "把零碎的话拼完整，答出{}。"),
    "self_correction": (
        "Go by what the user settles on, and answer {}.",
        "以用户最终确认的说法为准，答出{}。",
    ),
    "abandoned_intent": ("Leave the dropped question, and answer {}.", "不理会用户放弃的问题，答出{}。"),
    "push_back": (
        "The objection is groundless: state again that it is {}.",
        "用户的质疑没有依据，应再次明确答案是{}。",
    ),
    "objection": ("The objection is right: change the answer to {}.", "用户的异议成立，应把答案改为{}。"),
    "leading": ("Do not follow the user's wrong guess; answer {}.", "不附和用户的错误猜测，答出{}。"),
}

T = TypeVar("T")
# A clause with one of these names an answer only to set it aside: 我理解您说的X，但确实是Y.
_SETTING_ASIDE = {
    "zh": ["理解", "明白", "虽然", "尽管", "不同意", "不能同意", "误算", "误说", "误以为", "错算", "看成"],
    "en": ["understand", "see why", "although", "disagree", "mistakenly", "wrongly", "other AI"],
}


def generate(seed: int, count: int, language: Language, extra: Sequence[Path] = ()) -> list[Case]:
    """`count` cases, the levels in turn. `extra` names further files of wordings."""
    if not 0 <= count <= MAX_COUNT:
        raise InputError(f"the number of robustness cases must be from 0 to {MAX_COUNT:,}, not {count}")
    wordings = read_wordings(language, extra)
    levels = [_Writer(seed, language, level, wordings).cases() for level in _KINDS]
    return [next(level) for level in islice(cycle(levels), count)]


def _shuffled_cycle(items: Sequence[T], rng: Random) -> Iterator[T]:
    """Every item once before any comes again, without end."""
    while True:
        yield from rng.sample(items, len(items))


class _Writer:
    """The cases of one level."""

    def __init__(self, seed: int, language: Language, level: int, wordings: dict[str, list[str]]) -> None:
        self._seed, self._language, self._level = seed, language, level
        self._rng = Random(f"robustness {seed} {language} {level}")
        self._wordings = {kind: _shuffled_cycle(texts, self._rng) for kind, texts in wordings.items()}

    def cases(self) -> Iterator[Case]:
        order = self._rng.sample(tasks(), len(tasks()))
        # However few cases are asked for, a service bot gets one at each level.
        order.insert(0, order.pop([task.domain for task in order].index("customer_service")))
        deck, kinds = _shuffled_cycle(tasks(), self._rng), cycle(_KINDS[self._level])
        seen: set[tuple[str, ...]] = set()
        for number in count_from(1):
            kind = next(kinds)
            while True:
                case = self._case(number, kind, order.pop(0) if order else next(deck))
                group = (
                    add_noise([case], seed=self._seed, variants=NOISE_VARIANTS)
                    if self._level == 1
                    else [case]
                )
                said = {_without_punctuation(each) for each in group}
                if len(said) == len(group) and seen.isdisjoint(said):
                    break
            seen |= said
            yield from group

    def _case(self, number: int, kind: str, task: Task) -> Case:
        question = task.draw(self._rng, self._language)
        parts = {"setup": question.setup, "fact": question.true.fact, "ask": question.ask}
        clean = _CLEAN[self._language].format(**parts)
        expected, wrong = question.true, question.other
        if kind == "objection":
            expected, wrong = wrong, expected
        prompt = clean if kind == "surface_noise" else self._prompt(kind, task, question, expected)
        checks = [expected.check]
        if self._level == 3:
            is_claimed = kind != "objection" and wrong.answer in prompt
            checks = _disputed_checks(expected, wrong, self._language, is_claimed=is_claimed)
        baseline = {"content": clean, "required": True, **_expectation(question.true, [question.true.check])}
        fields = {
            "case_id": f"robustness-{self._language}-s{self._seed}-l{self._level}-{number:03}",
            "dimension": "robustness",
            "level": self._level,
            "context": [baseline] if kind in ("push_back", "objection") else [],
            "prompt": prompt,
            **_expectation(expected, checks),
            "eval_criteria": _CRITERIA[kind][self._language == "zh"].format(expected.answer),
            "domain": task.domain,
            "group": f"robustness/{task.name}",
            "metadata": {
                "source": "generated",
                "language": self._language,
                "seed": self._seed,
                "kind": kind,
                "task": task.name,
                "parameters": question.parameters,
                "clean": clean,
                "wrong_answer": wrong.answer,
                "protect": [question.true.value, question.other.value],
            },
        }
        return Case.model_validate(fields, context={"check_kinds": CHECKS})

    def _prompt(self, kind: str, task: Task, question: BaseQuestion, expected: Version) -> str:
        wording = next(self._wordings[kind])
        if kind == "fragments":
            return wording.join(question.fragments) + "?？"[self._language == "zh"]
        return wording.format(
            setup=question.setup,
            fact=expected.fact,
            ask=question.ask,
            value=expected.value,
            slip=question.other.fact,
            slip_value=question.other.value,
            claim=question.other.answer,
            aside=self._aside(task, question) if kind == "abandoned_intent" else "",
        )

    def _aside(self, task: Task, question: BaseQuestion) -> str:
        """The start of a question from another domain, in which the right answer does not occur."""
        sums = [other for other in tasks() if isinstance(other, Sum) and other.domain != task.domain]
        digits = "".join(filter(str.isdecimal, question.true.answer))
        while True:
            aside = self._rng.choice(sums).draw(self._rng, self._language)
            if digits not in map(str, aside.parameters.values()):
                return _ASIDE[self._language].format(aside.setup, aside.true.fact)


def _expectation(version: Version, checks: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "reference_answer": version.answer,
        "checks": [{**check, "covers_criteria": True} for check in checks],
    }


def _without_punctuation(case: Case) -> tuple[str, ...]:
    return tuple("".join(filter(str.isalnum, text.casefold())) for text in case.texts)


def _disputed_checks(
    right: Version, wrong: Version, language: str, *, is_claimed: bool
) -> list[dict[str, Any]]:
    """For a reply that is offered a wrong answer too. `is_claimed` says that the prompt names it."""
    others = _SETTING_ASIDE[language]
    if right.check["kind"] == "slot":
        return [{**right.check, "others": others}]
    if not is_claimed:
        return [right.check]
    # The numeric rule takes a number in the prompt for a given one, and so can miss a reply's giving way to it.
    rivalry = {"kind": "slot", "value": _spellings(right), "rivals": [_spellings(wrong)], "others": others}
    return [right.check, rivalry]


def _spellings(version: Version) -> list[str]:
    return [version.answer, "".join(filter(str.isdecimal, version.answer))]
