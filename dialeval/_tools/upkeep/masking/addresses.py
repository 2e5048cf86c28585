"""Street addresses: a house, building or flat number, with the place names that lead up to it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from dialeval._tools.upkeep.masking.details import HAN, Detail

_COUNT = r"(?:[A-Za-z]?\d{1,5}(?:-\d{1,4}){0,3}|[一二三四五六七八九十百零〇]{1,5}|[A-Za-z])"
_HOUSE = rf"[甲乙丙丁临附]?{_COUNT} ?[号號](?![线線门口店机车码位出发]|[以之][前后]|停[水电])"
_ROAD = r"(?:路|街|大道|道|巷|弄|胡同|里|村|屯|庄|条|段|园|苑|组|桥|门外|门内|[东西南北]沿|区|镇)"
_ESTATE = r"(?:小区|社区|花园|家园|公寓|大厦|广场|中心|新村|公馆|宿舍|大学|苑|园|城|府|湾|庭|期)"
_BUILDING = rf"{_COUNT} ?(?:号楼|號樓|号院|栋|棟|幢|单元|單元)"
_PART = rf"(?:附?{_COUNT} ?(?:号楼|號樓|号院|[栋棟幢座楼樓层室户号號弄期区房]|单元|單元|门(?!票)))"
_ANCHOR = re.compile(
    rf"(?<=[{HAN}\d])(?:"
    rf"(?<![知味频渠报难这那哪家店条]){_ROAD}[东西南北中]?(?:{_COUNT}[弄巷])? ?{_HOUSE}(?:[楼院])?"
    rf"|{_ESTATE}[东西南北]?区? ?(?:{_BUILDING}|{_COUNT}[座室]|\d{{1,3}}层|\d{{1,3}}-\d{{1,4}}-\d{{2,4}})"
    rf"|(?:路|街)\d{{1,4}}弄"
    rf")|(?<![\d]){_BUILDING}(?= ?(?:{_PART}|\d{{3,4}}))"
)
_TAIL = re.compile(
    rf"(?: ?(?:(?:(?![的是在和到有离])[{HAN}A-Z]){{0,10}}{_ESTATE})? ?{_PART}){{0,6}}"
    r"(?:(?<=[元楼层栋幢座门]) ?[A-Z]{0,2}\d{3,4}(?:-\d{1,4})?(?![\d元块年-]))?"
)
# Words that lead into an address and are no part of it.
_LEAD_IN = re.compile(
    rf"[^{HAN}\dA-Za-z]|地址|位于|位置|住址|改成|改为|换成|寄往|送往|送至|寄至|我家|我们|公司|收货|帮我"
    rf"|[是在到的了去从給给住为我你您他她把请和跟]"
    r"(?![平田睦庆])"
)
_SPACED_PLACES = re.compile(rf"(?:[{HAN}]{{2,7}}[省市区县镇] ){{1,4}}$")
_STATED = re.compile(
    r"(?:地址|住址|家住|住在|我住|现在住|家在|寄到|寄往|寄至|送到|送至|搬到)"
    r"(?:就?是在?|为|就?在|位于|改成|改为|改到|换成)?[了: ]{0,3}"
    rf"((?:(?![的吗呢吧哦呀啊么哪])[{HAN}\dA-Za-z-]){{3,50}})"
)
_PLACE = re.compile(
    rf"..(?:(?<![网线走半公])路|街|大道|巷|胡同|村|小区|花园|家园|公寓|大厦|苑|宿舍"
    rf"|(?<![\d月]){_HOUSE})"
    rf"(?:{_PART}|{_HOUSE}|[\dA-Za-z东西南北口路-])*"
)
_IN_FULL = re.compile(rf"[省市][{HAN}]{{1,8}}[区县][{HAN}]{{2,16}}(?:路|街|巷|胡同|村|小区)(?:{_COUNT}组)?")
_STREET_WORD = (
    "Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Place|Pl|Way|Terrace|Parkway|Pkwy"
    "|Highway|Hwy|Square|Circle|Close|Crescent"
)
_FLAT = r"(?i:apt|apartment|suite|ste|unit|flat|room|floor|building|#)\.? ?#?\d{0,5}[A-Z\d]\b"
_ENGLISH = re.compile(
    rf"(?:\b{_FLAT},? )?(?:\b(?:No\. ?)?\d{{1,5}}[A-Za-z]?,? "
    rf"(?:(?:(?:[A-Z][A-Za-z'.]{{0,20}}|\d{{1,3}}(?:st|nd|rd|th)) ){{1,4}}(?i:{_STREET_WORD})"
    r"|(?:(?!(?:the|a|on|in|of|to|by|for|minutes?|miles?)\b)[a-z]{3,20} ){1,2}"
    r"(?:street|avenue|ave|road|rd|blvd|terrace))\b"
    r"(?: [NS][EW]\b)?|\bP\.?O\.? Box \d{1,6})"
    rf"(?:\.?,? {_FLAT})?"
    r"(?:\.?,(?: [A-Z][a-z]{1,20}){1,3},? (?:[A-Z]{2} \d{5}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}))?"
)
_LONGEST_LEAD = 36


def find_addresses(text: str) -> Iterator[Detail]:
    spans = [found.span() for found in _ENGLISH.finditer(text)]
    position = 0
    while anchor := _ANCHOR.search(text, position):
        tail = _TAIL.match(text, anchor.end())
        start = _start(text, max(position, anchor.start() - _LONGEST_LEAD), anchor.start())
        position = tail.end() if tail else anchor.end()
        # A road has a name: "在路3号" and "的村5号" are something else.
        if start < anchor.start() or re.match(_BUILDING, anchor[0]):
            spans.append((start, position))
    for found in _IN_FULL.finditer(text):
        spans.append((_start(text, max(0, found.start() - _LONGEST_LEAD), found.start()), found.end()))
    for stated in _STATED.finditer(text):
        if ends := [place.end() for place in _PLACE.finditer(stated[1])]:
            spans.append((stated.start(1), stated.start(1) + ends[-1]))
    for start, end in _merged(spans):
        yield Detail(start, end, "ADDRESS", text[start:end].casefold().replace(" ", ""))


def _start(text: str, earliest: int, anchor: int) -> int:
    # The window takes in the character after, which tells 和平路 from 和.
    ends = [found.end() for found in _LEAD_IN.finditer(text, earliest, anchor + 1) if found.end() <= anchor]
    start = max(ends, default=earliest)
    spaced = _SPACED_PLACES.search(text, earliest, start)
    return _start(text, spaced.start(), spaced.start() + spaced[0].index(" ") - 1) if spaced else start


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
