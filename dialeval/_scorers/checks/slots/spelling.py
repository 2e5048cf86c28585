"""One written form for the many ways to write a name, a count, a weekday, a date or a time."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache

from dialeval._scorers.numbers.numerals import numeral_at
from evalbase.text import encodable, folded

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_COUNT_WORDS = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    "|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NUMERAL = "[零〇一二两三四五六七八九十][零〇一二两三四五六七八九十百千万]{0,11}"
_MEASURE = (
    "[个位人名号日月年点时分刻天晚夜周间张份杯件台箱盒瓶袋本套斤克米升元块岁楼层栋单座排桌期节次折寸码只辆门]"
    "|公[斤里]|小时"
)

_STRUCK_OUT = re.compile(r"~~([^~\n]{1,80})~~")
_LIST_MARK = re.compile(r"^[ \t]{0,8}(?:[-+•>#]{1,6}|\d{1,2}[.)、])[ \t]+", re.MULTILINE)
_DECORATION = re.compile(r"[*_`\"“”「」『』《》【】\[\]\u200b-\u200d\ufe0f\ufeff]|(?<![a-z])'|'(?![a-z])")
_TITLE = re.compile(r"(?<![a-z])(dr|mrs?|ms|prof)\.")
_LOOSE_SPACE = re.compile(r"(?<![a-z0-9]) | (?![a-z0-9])")
_WEEKDAY = re.compile(r"(?:星期|礼拜|周)([一二三四五六日天]|[1-7](?![\d:点]))(?!共|次|起去)")
_SHORT_WEEKDAY = re.compile(r"(?<![a-z])(mon|tues?|wed|thu|thurs?|fri)(?![a-z])")
_CHINESE_NUMBER = re.compile(
    rf"{_NUMERAL}(?={_MEASURE})|(?<=[第点]){_NUMERAL}|(?<![\u4e00-\u9fff]){_NUMERAL}(?![\u4e00-\u9fff])"
    rf"|(?<=[是为共]){_NUMERAL}(?![\u4e00-\u9fff])"
)
_NOT_A_COUNT = re.compile("一点(?![半钟整零一二三四五十\\d])|十分(?!钟)|一[时次]")
_ENGLISH_NUMBER = re.compile(rf"(?<![a-z])(?:{_COUNT_WORDS})(?![a-z])")
_PRONOUN_ONE = re.compile(r"(?:the|this|that|which|no|new|old|other|right|each|any) $")
_PEOPLE = re.compile(r"(?<=\d) ?(?:个人|位|名|people\b|persons?\b|guests?\b)")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_ORDINAL_WORD = re.compile(rf"\b({'|'.join(_ORDINALS)})(?= (?:floor|row|of (?:{_MONTH}))\b)")
_DATES = (
    re.compile(r"(?<!\d)\d{4}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)"),
    re.compile(r"(?<![\d/])(?P<month>1[0-2]|0?[1-9])/(?P<day>\d\d?)(?![\d/])"),
    re.compile(r"(?<!\d)(?P<month>\d\d?)月(?P<day>\d\d?)(?!\d)[日号]?"),
    re.compile(rf"(?<![a-z])(?P<month>{_MONTH})[. ](?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?(?![\d:a-z])"),
    re.compile(rf"(?<![\d:])(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month>{_MONTH})(?![a-z])"),
)
_DAY = re.compile(r"(?<=\d)日")
_MERIDIEM = re.compile(r"(?<=\d) ?([ap])(?:\.m\.?|m)(?![a-z])")
_TIME = re.compile(
    r"(?P<part>凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|今晚|明晚|[早晚](?=\d))?的?(?<![\d:])(?P<hour>[01]?\d|2[0-4])"
    r"(?::(?P<minute>[0-5]\d)(?!\d)|[点时]钟?(?:(?P<half>半)"
    r"|(?P<quarter>[13])刻|整|(?P<past>[0-5]?\d)(?![\d人个号])分?)?"
    r"| o'clock|(?=[ap]m(?![a-z])))"
    r"(?P<after>[ap]m(?![a-z])| in the (?:morning|afternoon|evening))?"
)
_HALF_PAST = re.compile(r"half past (\d\d?)(?!\d)")


@cache
def _simplifier() -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC("t2s").convert


def plain(text: str) -> str:
    """Half-width, simplified and lower-case, without Markdown, quotes or needless spaces."""
    text = folded(encodable(text)).replace("\0", " ")
    text = text.replace("’", "'").replace("‘", "'")
    if not text.isascii():
        # Line by line, since the converter slows down on a very long string.
        text = "".join(map(_simplifier(), re.findall(r"[^\n]{1,500}|\n", text)))
    text = _STRUCK_OUT.sub(r",不是\1,", _LIST_MARK.sub("", text))
    return _tight(_DECORATION.sub("", _TITLE.sub(r"\1 ", text)))


def canonical(text: str, names: Sequence[str] = ()) -> str:
    """Plain text with its numbers, days and times in one form. `names`, such as 张三, are left whole."""
    if not names:
        return _canonical(text)
    pieces = re.split(f"({'|'.join(map(re.escape, names))})", text)
    return "".join(piece if index % 2 else _canonical(piece) for index, piece in enumerate(pieces))


def _canonical(text: str) -> str:
    text = _WEEKDAY.sub(_weekday, text)
    text = _SHORT_WEEKDAY.sub(lambda day: next(name for name in _WEEKDAYS if name.startswith(day[0])), text)
    text = _english_numbers(_CHINESE_NUMBER.sub(_chinese_number, text))
    text = _ORDINAL_WORD.sub(lambda word: _ordinal(_ORDINALS.index(word[0]) + 1), text)
    text = _PEOPLE.sub("人", _THOUSANDS.sub("", text))
    for date in _DATES:
        text = date.sub(_date, text)
    text = _MERIDIEM.sub(r"\1m", _HALF_PAST.sub(r"\1:30", _DAY.sub("号", text)))
    return _tight(_TIME.sub(_time, text))


def _tight(text: str) -> str:
    return _LOOSE_SPACE.sub("", re.sub(r"[^\S\n]+", " ", text))


def _weekday(match: re.Match[str]) -> str:
    day = match[1]
    return f" {_WEEKDAYS[int(day) - 1 if day.isdigit() else min('一二三四五六日天'.index(day), 6)]} "


def _chinese_number(match: re.Match[str]) -> str:
    is_hour = match.string.endswith(("午", "晨"), 0, match.start())
    numeral = numeral_at(match[0], 0)
    is_minute = match.string.endswith("点", 0, match.start()) and "十" in match[0]
    if _NOT_A_COUNT.match(match.string, match.start()) and not is_hour and not is_minute:
        return match[0]
    return match[0] if numeral is None or numeral.vague else str(numeral.value)


def _english_numbers(text: str) -> str:
    pieces, done = [], 0
    for word in _ENGLISH_NUMBER.finditer(text):
        start = word.start()
        if start < done or (word[0] == "one" and _PRONOUN_ONE.search(text[max(start - 8, 0) : start])):
            continue
        if numeral := numeral_at(text[start : start + 80], 0):
            pieces += [text[done:start], str(numeral.value)]
            done = start + numeral.end
    return "".join(pieces) + text[done:]


def _ordinal(number: int) -> str:
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(number, 'th') }"


def _date(match: re.Match[str]) -> str:
    month = int(match["month"]) if match["month"].isdigit() else _MONTHS.index(match["month"][:3]) + 1
    return f"{month}月{int(match['day'])}号"


def _time(match: re.Match[str]) -> str:
    hour = int(match["hour"])
    minute = (
        30 if match["half"] else 15 * int(match["quarter"] or 0) + int(match["minute"] or match["past"] or 0)
    )
    part = match["part"] or match["after"] or ""
    if hour > 12 or part == "中午":
        half = "am" if hour in (11, 24) else "pm"
    elif part:
        half = "am" if re.search("[晨早]|上午|am|morning", part) else "pm"
    else:
        half = ""
    return f" {hour % 12 or 12}:{minute:02}{half} "
