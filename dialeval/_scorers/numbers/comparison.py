"""The outcomes of the numeric rule, and the comparison with the reference: units, then sign, then precision."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from dialeval._scorers.numbers.question import Direction, Question
from dialeval._scorers.numbers.units import (
    CALENDAR,
    COUNT,
    DISCOUNT,
    PERCENT,
    POINTS,
    RATIO,
    TIME,
    UNITS,
    WORKING_DAYS,
    Quantity,
    Unit,
)

Reason = Literal[
    "match",
    "wrong_value",
    "wrong_unit",
    "hedged",
    "absent",
    "no_number",
    "ambiguous",
    "unclear_unit",
    "unclear_sign",
    "imprecise",
]

_FAILURES: frozenset[Reason] = frozenset({"wrong_value", "wrong_unit", "hedged", "absent"})
_ROUNDING_LIMIT = Fraction(1, 50)  # rounding explains a gap of at most this share of the reference
_FLOAT_NOISE = Fraction(1, 10**12)
_DAY, _MONTH = 86400, 30 * 86400
# Dimensions that people mix loosely, with a rough size in a shared base.
_ROUGH_TIME = {TIME: 1, WORKING_DAYS: _DAY, CALENDAR: _MONTH}
# The units in which a reference without one may have been meant.
_USUAL_UNITS = [
    UNITS[name]
    for name in (
        "秒",
        "分钟",
        "小时",
        "天",
        "周",
        "个月",
        "年",
        "厘米",
        "米",
        "公里",
        "克",
        "千克",
        "吨",
        "毫升",
        "升",
    )
]


@dataclass(frozen=True)
class NumberCheck:
    correct: bool | None  # None: undecided, for a judge
    found: str | None  # the reply's final answer as read, without markup
    reason: Reason
    rule: str = ""  # by which the answer was found


def is_failure(reason: Reason) -> bool:
    return reason in _FAILURES


def conclude(reason: Reason, found: str | None = None) -> NumberCheck:
    return NumberCheck(True if reason == "match" else False if is_failure(reason) else None, found, reason)


def compare(
    found: Quantity,
    direction: Direction | None,
    reference: Quantity,
    question: Question,
    tolerance: Fraction | None,
) -> Reason:
    def check(value: Fraction) -> Reason:
        return _compare_units(replace(found, value=value), reference, question, tolerance)

    as_written = check(found.value)
    if direction == "down" and found.value > 0:
        if reference.value < 0:
            return check(-found.value)
        if is_failure(as_written) or question.direction == "down":
            return as_written
        return "wrong_value" if question.direction == "up" else "unclear_sign"
    if question.direction == "down" and found.value:
        if direction == "up" and found.value > 0:
            return "wrong_value" if is_failure(as_written) or found.dimension == RATIO else "unclear_sign"
        if is_failure(as_written) and check(-found.value) == "match":
            return "unclear_sign"  # "下降了多少？" "-5%"
    return as_written


def _compare_units(
    found: Quantity, reference: Quantity, question: Question, tolerance: Fraction | None
) -> Reason:
    def check(factor: Fraction | int) -> Reason:
        converted = replace(found, value=found.value * factor, step=found.step * factor)
        return _compare_values(converted, reference, tolerance)

    sure, possible = _factors(found, reference, question)
    reasons = [check(factor) for factor in sure]
    if "match" in reasons:
        return "match"
    if "imprecise" in reasons:
        return "imprecise"
    if any(not is_failure(check(factor)) for factor in possible):
        return "unclear_unit"
    if (found.unit == DISCOUNT) != (
        reference.unit == DISCOUNT
    ) and found.base_value + reference.base_value == 1:
        return "unclear_unit"  # 八折 and "20% off"
    return "wrong_value" if sure or possible else "wrong_unit"


_Factors = tuple[list[Fraction], list[Fraction]]


def _factors(found: Quantity, reference: Quantity, question: Question) -> _Factors:
    """What to multiply `found` by to reach the reference's unit: sure readings, and possible ones."""
    if reference.unit is None:
        sure, possible = _factors_to_bare(found, question)
    elif found.unit is None:
        sure, possible = _factors_from_bare(found, reference.unit, question)
    else:
        sure, possible = _factors_between(found.unit, reference.unit)
    if found.per and reference.per and found.per != reference.per:
        rates, _ = _factors_between(reference.per, found.per)
        sure, possible = [each * rate for each in sure for rate in rates], sure + possible

    # A scale can be left to the question: asked 多少万元, both "120" and "120万" mean 1,200,000.
    if reference.scale == 1 and question.scale > 1:
        sure = [each / question.scale for each in sure] + sure
    elif found.scale == 1 and question.scale > 1 and found.unit is None:
        sure = [each * question.scale for each in sure] + sure
    elif found.scale != reference.scale and _speaks_in(question, max(found.scale, reference.scale)):
        possible = possible + [each * reference.scale / found.scale for each in sure]
    return sure, possible


def _speaks_in(question: Question, scale: int) -> bool:
    word = {12: "dozen", 10**3: "thousand", 10**4: "万", 10**6: "million", 10**8: "亿", 10**9: "billion"}.get(
        scale
    )
    return word is not None and word in question.text


def _factors_between(unit: Unit, target: Unit) -> _Factors:
    one, ratio = Fraction(1), unit.factor / target.factor
    if unit.dimension is None or target.dimension is None:
        loose, other = (unit, target) if unit.dimension is None else (target, unit)
        senses = {
            "块": ("元", "美元"),
            "分": ("分钟", "分钱", "积分", "point"),
            "度": ("摄氏度", "华氏度", "千瓦时"),
            "point": ("分", "积分", "个百分点"),
        }[loose.name]
        if unit == target or other.name in senses or (loose.name == "块" and other.dimension == COUNT):
            return [one], []
        return [], [one, ratio, ratio * 60, ratio / 60]
    if unit.dimension == target.dimension:
        return [ratio], []
    dimensions = {unit.dimension, target.dimension}
    if dimensions == {RATIO, POINTS}:
        return [], [ratio]
    if dimensions <= _ROUGH_TIME.keys():
        rough = ratio * _ROUGH_TIME[unit.dimension] / _ROUGH_TIME[target.dimension]
        return [], [rough, rough * Fraction(365, 360), rough * Fraction(360, 365)]
    if {unit.name, target.name} in ({"磅", "英镑"}, {"倍", "次"}, {"晚", "天"}):
        return [], [one]  # English "pounds" and "times" have two senses each
    return [], []


def _factors_from_bare(found: Quantity, target: Unit, question: Question) -> _Factors:
    one = Fraction(1)
    if target.dimension == RATIO:
        if found.scale > 1:
            return [], []
        return ([1 / target.factor, one], []) if question.unit == target else ([1 / target.factor], [one])
    if question.unit and question.unit.dimension == target.dimension:
        return [question.unit.factor / target.factor], [one]
    return [one], []


def _factors_to_bare(found: Quantity, question: Question) -> _Factors:
    one, unit, asked = Fraction(1), found.unit, question.unit
    if unit is None:
        return [one], [Fraction(100)] if asked == PERCENT else []
    if unit.dimension in (RATIO, POINTS):
        if asked and asked.dimension == unit.dimension:
            return [unit.factor, unit.factor / asked.factor], []
        return ([unit.factor, one], []) if question.wants_ratio else ([unit.factor], [one])
    if asked and asked.dimension == unit.dimension:
        return [unit.factor / asked.factor], [one]
    return [one], [unit.factor / each.factor for each in _USUAL_UNITS if each.dimension == unit.dimension]


def _compare_values(found: Quantity, reference: Quantity, tolerance: Fraction | None) -> Reason:
    gap, size = abs(found.value - reference.value), abs(reference.value)
    if gap == 0 or (0 < found.step <= _FLOAT_NOISE and gap <= size * _FLOAT_NOISE):
        return "match"
    if tolerance is not None:
        return "match" if gap <= tolerance else "wrong_value"
    is_close = gap <= size * _ROUNDING_LIMIT
    if _rounds_to(found.value, reference.value, _rounding_step(reference)):
        is_certain = is_close and (reference.approximate or reference.scale in (1, found.scale))
        return "match" if is_certain else "imprecise"
    if _rounds_to(reference.value, found.value, found.step):
        if reference.step == 0 and is_close and (found.step < 1 or found.dimension == RATIO):
            return "match"  # 0.33 for 1/3
        if is_close or found.approximate:
            return "imprecise"
    if is_close and (reference.approximate or (found.approximate and gap * 2 <= _last_place(found.value))):
        return "imprecise"
    return "wrong_value"


def _rounding_step(reference: Quantity) -> Fraction:
    """The precision that the reference states; 0 for a plain whole number, which is exact."""
    if reference.approximate:
        return max(reference.step, _last_place(reference.value)) if reference.step >= 1 else reference.step
    has_decimals = reference.step < reference.scale
    return reference.step if has_decimals or reference.unit == PERCENT else Fraction(0)


def _last_place(value: Fraction) -> Fraction:
    """100 for 12,300."""
    if value.denominator != 1 or not value:
        return Fraction(0)
    digits = str(value.numerator)
    return Fraction(10 ** (len(digits) - len(digits.rstrip("0"))))


def _rounds_to(value: Fraction, rounded: Fraction, step: Fraction) -> bool:
    """Halves round away from zero."""
    return value * rounded >= 0 and -step <= 2 * (abs(value) - abs(rounded)) < step
