"""Find every quantity in a text, in order. The scanner knows nothing of questions, answers or references.

>>> [each.quantity.text for each in scan("3月5日一共卖出1.2万台，增长百分之六十")]
['1.2万台', '百分之六十']
"""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from dialeval._scorers.numbers.labels import find_labels
from dialeval._scorers.numbers.numerals import NUMERAL_START, Numeral, numeral_at
from dialeval._scorers.numbers.units import (
    CALENDAR,
    COUNT,
    CURRENCIES,
    DISCOUNT,
    PERCENT,
    RATIO,
    TIME,
    UNITS,
    Quantity,
    Unit,
    unit_at,
)

Kind = Literal[
    "amount",
    "article",  # 一个, "one": as often grammar as a count
    "label",  # a year, an ordinal, an id
    "vague",  # 七八个, 100多元: the value is not to be used
    "oversized",  # too many digits to compute with: the value is not to be used
]


@dataclass(frozen=True)
class Mention:
    """A quantity at `text[start:end]`, sign, currency and unit included."""

    quantity: Quantity
    start: int
    end: int
    kind: Kind = "amount"
    spelled: bool = False


_FLAGS = re.IGNORECASE | re.ASCII
_LONGEST_TEXT = 80
_PREFIX = re.compile(
    r"(?P<sign>(?<![\w)%-])-|负的?|零下 ?|\bnegative |\bminus )?"
    r"(?:(?P<currency>us\$|hk\$|[$¥€£]|\b(?:rmb|cny|usd|eur)|人民币) ?(?P<inner_sign>-)?)?"
    r"(?P<parts>[百千万]分之)?\Z",
    _FLAGS,
)
_PARTS = {"百分之": PERCENT, "千分之": UNITS["‰"], "万分之": Unit("‱", RATIO, Fraction(1, 10000))}
_ABOUT = re.compile(
    r"(?:(?<![节预合签])约|大概|大致|将近|接近|差不多|[≈~]"
    r"|\b(?:about|around|approximately|approx\.?|roughly|nearly))"
    r"(?:为|是|有|等于|需要?)? ?\Z",
    _FLAGS,
)
_OR_SO = re.compile(r" ?(?:左右|上下|or so\b)", _FLAGS)
_ODD = re.compile("(?:多(?!少)|余(?![额下数])|几|来(?=[个人天]))[万亿]?")
_SHORT_SCALE = re.compile(r"[MB](?![A-Za-z])")
_TEN_THOUSAND = re.compile(r"w(?![A-Za-z])")
_PER = re.compile(r" ?/ ?| per |每", _FLAGS)
_MPH = re.compile(r" ?mph\b", _FLAGS)
_JOINT = re.compile(r" and |[ 零又]?", _FLAGS)
_ENDS_CLAUSE = re.compile(r" ?(?:[。，,.!?;:)、或到至~\n]|[吧啊呀了哦](?![\u4e00-\u9fff])|\Z)")
_INTRODUCED = re.compile(r"(?:\A|[是为:=、或到至~\n]|等于|得|剩下?) ?\Z")
_IDIOM = re.compile(
    "十分(?![钟之])|十足|十全|十字|十万火急|一[五]一十|一块(?![钱五。]|$)|一[度成](?![。，]|$)"
    "|一[头道片把门步]|半天|零件|零部件|两头"
)
_ENDS_A_WORD = "统唯万同之单专每这那哪某任另"  # before 一


def scan(text: str) -> list[Mention]:
    """The quantities of `text`, which should come from `markup.plain_text`. Takes linear time."""
    mentions: list[Mention] = []
    position = 0
    for label in find_labels(text):
        if label.start < position:
            continue
        position = _scan_between(text, position, label.start, mentions)
        if position > label.start:
            continue
        if label.kind == "named" and (named := _label(text, label.start, label.end)):
            mentions.append(named)
        position = label.end
    _scan_between(text, position, len(text), mentions)
    return mentions


def _scan_between(text: str, position: int, stop: int, mentions: list[Mention]) -> int:
    floor = position
    while start := NUMERAL_START.search(text, position, stop):
        numeral = numeral_at(text, start.start())
        mention = numeral and _mention(text, start.start(), numeral, floor)
        if mention:
            mentions.append(mention)
            position = floor = mention.end
        else:
            position = numeral.end if numeral else _end_of_run(text, start.end())
    return position


def _end_of_run(text: str, position: int) -> int:
    while position < len(text) and text[position] in "零〇一二两三四五六七八九十百千万亿":
        position += 1
    return position


def _label(text: str, start: int, end: int) -> Mention | None:
    first = NUMERAL_START.search(text, start, end)
    numeral = first and numeral_at(text, first.start())
    if not numeral:
        return None
    return Mention(Quantity(numeral.value, text[start:end]), start, end, "label", numeral.spelled)


def _mention(text: str, position: int, numeral: Numeral, floor: int) -> Mention | None:
    """The mention around a numeral. It reaches back no further than `floor`, where the last one ended."""
    prefix = _PREFIX.search(text, max(floor, position - 16), position)
    assert prefix is not None  # every part of the pattern is optional
    start = prefix.start()
    negative = bool(prefix["sign"] or prefix["inner_sign"])
    if prefix["sign"] in ("-", "minus ") and floor and start - floor <= 1 and text[floor:start] in ("", " "):
        start, negative = prefix.end("sign"), False  # a subtraction or a range

    numeral = _with_parts(text, numeral, has_currency=bool(prefix["currency"]))
    odd = _ODD.match(text, numeral.end)
    quantity, end = _with_unit(text, replace(numeral, end=odd.end()) if odd else numeral)
    if prefix["parts"]:
        quantity, end = replace(quantity, unit=_PARTS[prefix["parts"]], per=None), numeral.end
    elif prefix["currency"] and quantity.dimension not in CURRENCIES:
        per, end = _per(text, numeral.end)
        quantity = Quantity(
            numeral.value, "", UNITS[prefix["currency"].lower()], per, numeral.scale, numeral.step
        )

    kind: Kind = "oversized" if numeral.oversized else "vague" if numeral.vague or odd else "amount"
    if numeral.spelled and start == position and kind == "amount":
        spelled_kind = _kind_of_word(text, position, numeral, quantity)
        if spelled_kind is None:
            return None
        kind = spelled_kind
    quantity = replace(
        quantity,
        value=-quantity.value if negative else quantity.value,
        text=text[start:end] if end - start <= _LONGEST_TEXT else text[start : start + _LONGEST_TEXT] + "…",
        approximate=bool(_ABOUT.search(text, max(0, start - 16), start) or _OR_SO.match(text, end)),
    )
    return Mention(quantity, start, end, kind, numeral.spelled)


def _with_parts(text: str, numeral: Numeral, *, has_currency: bool) -> Numeral:
    """Extend a numeral over 四分之三, 一又二分之一, $5M and 3w."""
    if (short := (_SHORT_SCALE if has_currency else _TEN_THOUSAND).match(text, numeral.end)) is not None:
        scale = {"M": 10**6, "B": 10**9, "w": 10**4}[short[0]]
        return replace(
            numeral, value=numeral.value * scale, step=numeral.step * scale, scale=scale, end=short.end()
        )
    whole, below = Fraction(0), numeral
    if text.startswith("又", numeral.end) and (following := numeral_at(text, numeral.end + 1)):
        whole, below = numeral.value, following
    if below.value and text.startswith("分之", below.end) and (above := numeral_at(text, below.end + 2)):
        return replace(numeral, value=whole + above.value / below.value, end=above.end, step=Fraction(0))
    return numeral


def _with_unit(text: str, numeral: Numeral) -> tuple[Quantity, int]:
    value, step = numeral.value, numeral.step
    unit, end = unit_at(text, numeral.end)
    if text.startswith("个半", numeral.end) and (halved := unit_at(text, numeral.end + 2))[0]:
        (unit, end), value, step = halved, value + Fraction(1, 2), Fraction(0)
    elif unit and unit.dimension in (TIME, CALENDAR, "mass", RATIO) and text.startswith("半", end):
        end, value, step = end + 1, value + Fraction(1, 2), Fraction(0)
    elif unit == DISCOUNT and value > 10:  # 85折 is 8.5折
        value, step = value / 10, step / 10
    elif unit and step == 1:
        smallest = unit
        while part := _smaller_part(text, end, smallest):  # 1小时30分钟, 3块5
            larger, smallest, count, end = part
            unit = unit if unit.dimension else larger
            value += count * smallest.factor / unit.factor
            step = Fraction(0)
    per, end = _per(text, end) if unit else (None, end)
    if mph := _MPH.match(text, end):
        unit, per, end = UNITS["mile"], UNITS["hour"], mph.end()
    return Quantity(value, "", unit, per, numeral.scale, step), end


def _smaller_part(text: str, position: int, unit: Unit) -> tuple[Unit, Unit, Fraction, int] | None:
    """The next part of a compound amount: `unit` made definite, the part's unit, its count and its end."""
    larger = {"块": UNITS["元"], "分": UNITS["分钟"]}.get(unit.name, unit)
    joint = _JOINT.match(text, position)
    numeral = joint and numeral_at(text, joint.end())
    if not numeral or numeral.step != 1 or larger.dimension in (None, COUNT):
        return None
    smaller, end = unit_at(text, numeral.end)
    if smaller and smaller.name == "分":
        smaller = UNITS["分钟" if larger.dimension == TIME else "分钱"]
    elif smaller is None and joint and not joint[0] and larger.name in ("元", "米", "成"):
        if not _ENDS_CLAUSE.match(text, end):
            return None
        smaller = Unit("", larger.dimension, larger.factor / (10 if numeral.value < 10 else 100))
    if not smaller or smaller.dimension != larger.dimension or (larger.dimension == RATIO and smaller.name):
        return None
    if smaller.factor >= larger.factor or numeral.value * smaller.factor >= larger.factor:
        return None
    return larger, smaller, numeral.value, end


def _per(text: str, position: int) -> tuple[Unit | None, int]:
    if slash := _PER.match(text, position):
        unit, end = unit_at(text, slash.end())
        if unit and unit.dimension not in CURRENCIES:
            return unit, end
    return None, position


def _kind_of_word(text: str, start: int, numeral: Numeral, quantity: Quantity) -> Kind | None:
    """Whether a spelled number is one at all: 一共, 十分 and "no one" are not."""
    word = text[start : numeral.end].lower()
    stands_alone = bool(
        _INTRODUCED.search(text, max(0, start - 4), start) and _ENDS_CLAUSE.match(text, numeral.end)
    )
    if word.isascii():
        is_grammar = word in ("one", "half", "a third", "a quarter") and not stands_alone
        return "article" if is_grammar and not quantity.unit else "amount"
    if _IDIOM.match(text, start) or (word == "一" and start and text[start - 1] in _ENDS_A_WORD):
        return None
    if quantity.unit is None and len(word) == 1:
        return "amount" if stands_alone else None
    is_whole_one = word == "一" and quantity.value == 1
    return "article" if is_whole_one and quantity.dimension != RATIO else "amount"
