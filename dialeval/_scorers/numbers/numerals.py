"""Read one unsigned number, in digits or in Chinese or English words."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from dialeval._scorers.numbers.units import unit_at

MAX_DIGITS = 60  # also the largest exponent; decimals beyond it are dropped


@dataclass(frozen=True)
class Numeral:
    value: Fraction
    end: int
    step: Fraction = Fraction(1)
    scale: int = 1
    spelled: bool = False
    vague: bool = False  # 七八个, 十几, 数百
    oversized: bool = False  # beyond MAX_DIGITS; the value was never computed


_FLAGS = re.IGNORECASE | re.ASCII
_CHINESE_DIGITS = "零〇一二两三四五六七八九壹贰叁肆伍陆柒捌玖"
_CHINESE_PLACES = "十百千万亿拾佰仟"
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_ENGLISH = {
    **{word: value for value, word in enumerate(f"{_SMALL} sixteen seventeen eighteen nineteen".split())},
    "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80,
    "ninety": 90,
}  # fmt: skip
_ENGLISH_PARTS = {
    "half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8,
    "ninth": 9, "tenth": 10,
}  # fmt: skip
_SCALES = {
    "万亿": 10**12, "千亿": 10**11, "百亿": 10**10, "十亿": 10**9, "亿": 10**8, "千万": 10**7, "百万": 10**6,
    "万": 10**4, "千": 1000, "百": 100, "trillion": 10**12, "billion": 10**9, "million": 10**6,
    "thousand": 1000, "hundred": 100, "dozen": 12, "bn": 10**9, "k": 1000,
}  # fmt: skip

NUMERAL_START = re.compile(
    rf"\d|(?<![\w.])\.\d|[{_CHINESE_DIGITS}十拾半]|\b(?:{'|'.join(_ENGLISH)}|half)\b"
    r"|\ba (?:hundred|thousand|million|billion|dozen|third|quarter)\b",
    _FLAGS,
)
_DIGITS = re.compile(
    r"(?P<whole>\d{1,3}(?:,\d{3}(?!\d))+|\d{1,3}(?: 000(?!\d))+|\d*)(?:\.(?P<decimals>\d+))?"
    r"(?:(?:e| ?[×x*] ?10\^)(?P<exponent>[+-]?\d+))?",
    _FLAGS,
)
_DENOMINATOR = re.compile(r"(?:(?: |又| and )(\d{1,3}))?/([1-9]\d{0,29})(?![\d/]|[.,]\d)", _FLAGS)
_SCALE = re.compile(
    " ?(?!百分|千[米克瓦卡]|万一)(" + "|".join(s + r"\b" if s.isascii() else s for s in _SCALES) + ")", _FLAGS
)
_SCALED_REST = re.compile(r"零?(\d{1,4})(千万|百万|万|千(?![米克瓦])|百)?(?![\d.])", re.ASCII)
_CHINESE = re.compile(
    rf"((?:(?!千[米克瓦卡])[{_CHINESE_DIGITS}{_CHINESE_PLACES}]){{1,40}})"
    rf"(?:点([{_CHINESE_DIGITS}]{{1,20}})(?![十刻]))?"
)
_ADJACENT_DIGITS = re.compile("[一二两三四五六七八九]{2}")
_ENGLISH_WORD = re.compile(r"(?: and |, |[ -])?([a-z]{1,9})\b", _FLAGS)
_ENGLISH_DECIMALS = re.compile(rf" point((?: (?:{'|'.join(list(_ENGLISH)[:10])})\b){{1,20}})", _FLAGS)
_ENGLISH_PART = re.compile(rf"[ -]({'|'.join(_ENGLISH_PARTS)})s?\b", _FLAGS)
_HALF = re.compile(r"半|half(?: an?\b)?", _FLAGS)
_AND_A_HALF = re.compile(r" and a half\b", _FLAGS)


def numeral_at(text: str, position: int) -> Numeral | None:
    """The number that starts at `position`, with its scale (万, million) but without sign or unit."""
    if not NUMERAL_START.match(text, position):
        return None
    numeral: Numeral | None
    if half := _HALF.match(text, position):
        numeral = Numeral(Fraction(1, 2), half.end(), step=Fraction(0), spelled=True)
    elif text[position] in "0123456789.":
        numeral = _digits(text, position)
    elif text[position].isascii():
        numeral = _english(text, position)
    else:
        numeral = _chinese(text, position)
    if numeral is None or numeral.oversized:
        return numeral
    if half := _AND_A_HALF.match(text, numeral.end):
        numeral = replace(numeral, value=numeral.value + Fraction(1, 2), end=half.end(), step=Fraction(0))
    return _with_scale(text, numeral)


def _digits(text: str, position: int) -> Numeral:
    match = _DIGITS.match(text, position)
    assert match is not None  # every part of the pattern is optional
    whole = match["whole"].replace(",", "").replace(" ", "")
    decimals = (match["decimals"] or "")[:MAX_DIGITS]
    exponent = match["exponent"] or "0"
    if len(whole) > MAX_DIGITS or len(exponent) > 4 or abs(int(exponent)) > MAX_DIGITS:
        return Numeral(Fraction(0), match.end(), oversized=True)
    step = Fraction(10) ** (int(exponent) - len(decimals))
    value = int(whole + decimals) * step
    if step == 1 and (below := _DENOMINATOR.match(text, match.end())):
        if below[1] is None:
            return Numeral(value / int(below[2]), below.end(), Fraction(0))
        if int(below[1]) < int(below[2]):
            return Numeral(value + Fraction(int(below[1]), int(below[2])), below.end(), Fraction(0))
    return Numeral(value, match.end(), step)


def _with_scale(text: str, numeral: Numeral) -> Numeral:
    match = _SCALE.match(text, numeral.end)
    if not match:
        return numeral
    scale = place = _SCALES[match[1].lower()]
    value, step, end = numeral.value * scale, numeral.step * scale, match.end()
    while rest := _SCALED_REST.match(text, end):  # 1亿2000万, 1万2千, and 1万2 for 12000
        is_short_form = len(rest[0]) == 1
        next_place = _SCALES[rest[2]] if rest[2] else place // 10 if is_short_form else 1
        if next_place >= place or int(rest[1]) * next_place >= place or not next_place:
            break
        value, step, end = value + int(rest[1]) * next_place, Fraction(next_place), rest.end()
        place = next_place
    return replace(numeral, value=value, step=step, end=end, scale=scale)


def _chinese(text: str, position: int) -> Numeral | None:
    match = _CHINESE.match(text, position)
    if not match:
        return None
    words, decimals = match[1], match[2] or ""
    has_place = any(character in _CHINESE_PLACES for character in words)
    if _ADJACENT_DIGITS.search(words) and not text.startswith("折", match.end()):
        if has_place or (len(words) == 2 and unit_at(text, match.end())[0]):
            return Numeral(Fraction(0), match.end(), spelled=True, vague=True)
        return None
    whole = _chinese_integer(words)
    if whole is None:
        return None
    step = Fraction(1, 10 ** len(decimals))
    value = whole + step * int("".join(str(_chinese_integer(digit)) for digit in decimals) or 0)
    return Numeral(value, match.end(), step, scale={"万": 10**4, "亿": 10**8}.get(words[-1], 1), spelled=True)


@lru_cache(maxsize=1024)
def _chinese_integer(words: str) -> int | None:
    import cn2an  # slow to import, and most replies write digits

    try:
        return int(cn2an.cn2an(words.replace("〇", "零"), "normal"))
    except (ValueError, KeyError, IndexError):
        return None


def _english(text: str, position: int) -> Numeral | None:
    total = group = 0
    room = 100  # the next word must be below this: "twenty one" is one number, "one twenty" two
    last_scale = 10**15
    end = position
    while match := _ENGLISH_WORD.match(text, end):
        word = match[1].lower()
        is_joined = match[0].lower().startswith((" and ", ","))
        if word == "a" and end == position:
            group, room = 1, 0
        elif _ENGLISH.get(word, room) < room and (not is_joined or room == 100):
            group += _ENGLISH[word]
            room = 10 if _ENGLISH[word] >= 20 else 0
        elif word == "hundred" and 0 < group < 100 and not is_joined:
            group, room = group * 100, 100
        elif len(word) > 6 and 1000 <= _SCALES.get(word, 0) < last_scale and group and not is_joined:
            last_scale = _SCALES[word]
            total, group, room = total + group * last_scale, 0, 100
        else:
            break
        end = match.end()
    if end == position:
        return None
    value = Fraction(total + group)
    if part := _ENGLISH_PART.match(text, end):
        return Numeral(value / _ENGLISH_PARTS[part[1].lower()], part.end(), Fraction(0), spelled=True)
    if decimals := _ENGLISH_DECIMALS.match(text, end):
        digits = "".join(str(_ENGLISH[word]) for word in decimals[1].lower().split())
        step = Fraction(1, 10 ** len(digits))
        return Numeral(value + int(digits) * step, decimals.end(), step, spelled=True)
    return Numeral(value, end, spelled=True)
