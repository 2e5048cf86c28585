"""Weigh how strongly a reply presents each of its numbers as the answer."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from dialeval._scorers.numbers.question import Question
from dialeval._scorers.numbers.roles import Candidate, Role
from dialeval._scorers.numbers.units import (
    CALENDAR,
    COUNT,
    CURRENCIES,
    POINTS,
    RATIO,
    TIME,
    WORKING_DAYS,
    Unit,
)


class Ranked(NamedTuple):
    points: int
    candidate: Candidate


_ROLE_POINTS = {
    Role.BOLD: 3,
    Role.STATED: 1,
    Role.ASIDE: -6,
    Role.DETAIL: -3,
    Role.BOUND: -2,
    Role.CONDITION: -6,
}
_RATIOS = frozenset({RATIO, POINTS})
_DURATIONS = frozenset({TIME, CALENDAR, WORKING_DAYS})
_KINDRED = [CURRENCIES, _RATIOS, _DURATIONS]


def rank(
    offered: list[Candidate], text: str, everything: list[Candidate], question: Question, unit: Unit | None
) -> list[Ranked]:
    """`offered`, best first. `everything` also holds the operands, which show what was only a step."""
    if not question.wants_label:
        offered = [each for each in offered if each.mention.kind != "label"]
    evidence = _Evidence(offered, text, everything, question, unit or question.unit)
    ranking = [Ranked(evidence.weigh(each), each) for each in reversed(offered)]
    return sorted(ranking, key=lambda each: -each.points)


class _Evidence:
    def __init__(
        self,
        offered: list[Candidate],
        text: str,
        everything: list[Candidate],
        question: Question,
        unit: Unit | None,
    ) -> None:
        self._text, self._question, self._unit = text, question, unit
        self._given_values = {value for value, _ in question.given}
        self._computed = {_value(each) for each in everything if Role.RESULT in each.roles}
        self._last_use = {
            _value(each): each.mention.start
            for each in everything
            if Role.OPERAND in each.roles and not each.roles & {Role.ASIDE, Role.RESULT}
        }
        known = self._given_values | self._computed
        conditions = [
            each for each in everything if Role.CONDITION in each.roles and each.mention.kind == "amount"
        ]
        invented = {each.sentence for each in conditions if _value(each) not in known}
        # "If" only restates the question where its numbers are the question's, or where it has none.
        self._restating = {
            each.sentence for each in (everything if question.supposes else conditions)
        } - invented
        main = [each for each in offered if self._is_main(each)]
        fresh = [each for each in main if not self._is_given(each)]
        self._last = main[-1] if main else None
        self._last_result = next((each for each in reversed(main) if Role.RESULT in each.roles), None)
        self._first = fresh[0] if fresh and fresh[0].sentence == everything[0].sentence else None

    def weigh(self, candidate: Candidate) -> int:
        return sum(_ROLE_POINTS.get(role, 0) for role in candidate.roles) + sum(self._points(candidate))

    def _points(self, candidate: Candidate) -> Iterator[int]:
        roles, mention = candidate.roles, candidate.mention
        last_result = self._last_result
        working_follows = last_result is not None and last_result.sentence > candidate.sentence
        is_outcome = last_result is not None and _value(last_result) == _value(candidate)

        yield self._fit(candidate)
        if self._question.subject and self._question.subject in candidate.before.lower():
            yield 3
        if self._question.wants_share:
            yield 3 if Role.SHARE in roles else -2 if Role.TOTAL in roles else 0
        else:
            yield 2 if Role.TOTAL in roles else -1 if Role.SHARE in roles else 0
        if roles & {Role.FORMER, Role.FINAL}:
            is_wanted = (Role.FINAL not in roles) == self._question.wants_former
            yield 2 if is_wanted else -3
        if Role.DIFFERENCE in roles and self._question.wants_difference:
            yield 2
        if candidate is self._last:
            yield 2 if roles & {Role.RESULT, Role.CONCLUDED} or last_result else 1
        if candidate is self._first and not roles & {Role.RESULT, Role.ITEM}:
            yield 6 if Role.ALONE in roles else 1
        elif Role.ALONE in roles:
            yield 2
        if is_outcome:
            yield 2
        if Role.CONCLUDED in roles and not working_follows and self._last:
            yield 3 if candidate.sentence >= self._last.sentence else 1

        if self._last_use.get(_value(candidate), -1) > mention.start and not is_outcome:
            yield -4  # the reply goes on to calculate with it
        if self._is_given(candidate):
            yield -3
        if Role.SUPPOSED in roles:
            yield -1 if candidate.sentence in self._restating else -6
        if self._is_setting(candidate):
            yield -3
        if self._is_side_difference(candidate):
            yield -4
        if self._is_grammar(candidate):
            yield -7
        elif mention.spelled:
            yield -1

    def _is_main(self, candidate: Candidate) -> bool:
        return not (
            candidate.roles & {Role.ASIDE, Role.DETAIL, Role.CONDITION}
            or (Role.SUPPOSED in candidate.roles and candidate.sentence not in self._restating)
            or self._is_grammar(candidate)
            or self._is_setting(candidate)
            or self._is_side_difference(candidate)
            or self._fit(candidate) < 0
        )

    def _is_grammar(self, candidate: Candidate) -> bool:
        """我是一个助手 counts nothing; 期限是一周 and 只有一家 do."""
        if candidate.mention.kind != "article" or Role.BOLD in candidate.roles:
            return False
        following = self._text[candidate.mention.end : candidate.mention.end + 2]
        if "内" in following and candidate.mention.quantity.dimension in _DURATIONS:
            return False
        ends_clause = not following[:1].strip("。，.,!:\n")
        return not (ends_clause and candidate.roles & {Role.STATED, Role.TOTAL, Role.ALONE})

    def _is_setting(self, candidate: Candidate) -> bool:
        """30天内 is background, unless a length of time is what is wanted."""
        is_wanted_time = candidate.mention.quantity.dimension in _DURATIONS and self._fit(candidate) > 0
        return Role.SETTING in candidate.roles and not is_wanted_time

    def _is_side_difference(self, candidate: Candidate) -> bool:
        is_ratio = candidate.mention.quantity.dimension in _RATIOS and self._fit(candidate) > 0
        return Role.DIFFERENCE in candidate.roles and not self._question.wants_difference and not is_ratio

    def _is_given(self, candidate: Candidate) -> bool:
        quantity, given = candidate.mention.quantity, self._question.given
        if quantity.value in self._computed:
            return False
        if quantity.unit is None:
            return quantity.value in self._given_values
        return (quantity.value, quantity.unit) in given or (quantity.value, None) in given

    def _fit(self, candidate: Candidate) -> int:
        """How well its unit suits what was asked for."""
        question, wanted = self._question, self._unit
        mention = candidate.alternatives[-1] if candidate.alternatives else candidate.mention
        unit, dimension = mention.quantity.unit, mention.quantity.dimension
        if question.wants_label:
            return 3 if mention.kind == "label" else -3
        following = self._text[mention.end : mention.end + 40].lower()
        if question.noun and (
            question.noun in mention.quantity.text or re.match(rf"(?: [a-z]+)?? {question.noun}", following)
        ):
            return 2
        if unit is None or dimension is None:
            return 2 if unit and (unit == wanted or (unit.name == "块" and self._wants_money())) else 0
        if wanted and wanted.dimension == COUNT == dimension:
            return 2 if unit == wanted else 0
        if wanted and wanted.dimension:
            kin = next(
                (group for group in _KINDRED if wanted.dimension in group), frozenset({wanted.dimension})
            )
            return 2 if dimension == wanted.dimension else 0 if dimension in kin else -6
        if question.wants_money:
            return 2 if dimension in CURRENCIES else -6
        if question.wants_ratio:
            return 2 if dimension == RATIO else -3
        return -2 if question.noun and dimension != COUNT else 0

    def _wants_money(self) -> bool:
        return self._question.wants_money or (self._unit is not None and self._unit.dimension in CURRENCIES)


def _value(candidate: Candidate) -> Fraction:
    return candidate.mention.quantity.value
