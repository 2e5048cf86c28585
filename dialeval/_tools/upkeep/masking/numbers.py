"""Phone, identity and card numbers, however their digits are written and grouped."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dialeval._tools.upkeep.masking.details import Detail, Kind

_NUMERALS = "零〇一幺二两三四五六七八九壹贰叁肆伍陆柒捌玖"
_AS_DIGITS = str.maketrans(_NUMERALS, "0011223456789123456789")
_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_GROUP = re.compile(rf"[0-9]+|[{_NUMERALS}]+|\b(?:{'|'.join(_WORDS)}|oh)\b", re.IGNORECASE)
_GAP = re.compile(r"[\s()_.·•杠/,、~-]{0,4}")
# These also part the items of a list, so they join groups only into the most telling shapes.
_WEAK_GAP = re.compile(r"[/,、~\n]")

_DAY = r"(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_AMOUNT = r"(?:\d{1,3}(?:,\d{3}){1,3}|0|[1-9]\d{0,8})(?:\.\d{1,2})?"
_UNIT = (
    r"元|块|美元|美金|港币|欧元|日元|人民币|万|亿|%|积分|公里|千米|平方|人次|字节"
    r"|(?:rmb|yuan|dollars|usd|km)\b"
)
_ORDINARY = re.compile(
    r"(?<!\d)(?:"
    r"(?:19|20)\d\d([-/.])(?:0?[1-9]|1[0-2])\1[0-3]?\d"
    r"|[0-3]?\d([-/.])[0-3]?\d\2(?:19|20)\d\d"
    r"|[0-2]?\d:[0-5]\d(?::[0-5]\d(?:\.\d{1,6})?)?"
    rf"|(?<!\d-)(?:{_AMOUNT} ?[-~] ?)?{_AMOUNT}(?= ?(?:{_UNIT})(?!一|达))"
    rf"|(?<=[¥$€£]) ?{_AMOUNT}"
    r"|(?<![\d.]{2})\d\.(?!1[3-9]\d(?: ?\d{4}){2}(?!\d)|0\d{10,11}(?!\d))\d{1,20}(?![.-]\d)"
    r")(?!\d)",
    re.IGNORECASE,
)
_MOBILE = re.compile(r"(?:(?:00)?86)?0?(1[3-9]\d{9})")
_LANDLINE = re.compile(r"(?:(?:00)?860?|0)((?:10|2\d)\d{8}|[3-9]\d\d\d{7,8})")
_IDENTITY = re.compile(rf"[1-9]\d{{5}}(?:(?:19|20)\d\d{_DAY}\d{{3}}[\dx]|\d\d{_DAY}\d{{3}})")
_DATE = re.compile(rf"(?:19|20)\d\d{_DAY}(?:[0-2]\d[0-5]\d(?:[0-5]\d)?)?")
_EXTENSION = re.compile(
    rf"[ ,(]{{0,2}}(?:转分机|转|轉|分机号?|分機|ext\.?|extension|x|#)[ :]{{0,2}}"
    rf"(?:\d{{1,6}}|[{_NUMERALS}]{{2,6}})(?!\d)"
    r"|-\d{1,5}(?![\d-])",
    re.IGNORECASE,
)
_STARRED = re.compile(r"(?<!\d)\d{3,6} ?[*x×]{4,12} ?\d{3,4}(?!\d)", re.IGNORECASE)
_LAST_DIGITS = re.compile(
    r"(?:尾号|尾號|后[四六46]位|末[四4]位|ending (?:in|with))[是为 :]{0,3}(\d{3,5}[\dx])(?!\d)", re.I
)

# The last cue before a number says what it is. `None` marks numbers that are nobody's personal detail.
_CUES: dict[Kind | None, str] = {
    "PHONE": r"电话|電話|手机号|手機|座机|热线|传真|联系方式|拨打|致电|回电|phone|mobile|\b(?:tel|call|cell|fax)\b",
    "ID": r"身份证|身分證|证件|护照|社保|\bssn\b|\bsocial\b|passport|\bid (?:number|card)",
    "CARD": r"卡号|卡號|银行卡|信用卡|储蓄卡|账号|帐号|账户|\bcard\b|\baccount\b",
    None: r"订单|单号|运单|流水号|编号|型号|货号|价格|售价|金额|总价|预算|余额|收入|人口|销量|等于|="
    r"|营收|利润|工资|年薪|资产|房价|费用|成本|贷款|首付|花了"
    r"|\b(?:order|tracking|invoice|price|total|budget|revenue|costs?)\b",
}
_CUE = re.compile("|".join(f"({pattern})" for pattern in _CUES.values()), re.IGNORECASE)
_CUE_CHARS = 20
_MOST_DIGITS = 19


class _Group(NamedTuple):
    start: int
    end: int
    digits: str


def find_numbers(text: str, before: str) -> Iterator[Detail]:
    """`before` is the end of the previous message, which may have asked for the number."""
    for pattern, part in ((_STARRED, 0), (_LAST_DIGITS, 1)):
        yield from (Detail(*found.span(part), "NUMBER", found[part]) for found in pattern.finditer(text))
    searched = _ORDINARY.sub(lambda found: "\0" * len(found[0]), text)
    groups = [_Group(*found.span(), _digits(found[0])) for found in _GROUP.finditer(searched)]
    index = 0
    while index < len(groups):
        start = groups[index].start
        lead = (before + " " + text[:start] if start < _CUE_CHARS else text[start - _CUE_CHARS : start])[
            -_CUE_CHARS:
        ]
        detail = _number(searched, _joined(searched, groups[index : index + _MOST_DIGITS]), lead)
        index += 1
        if detail:
            yield detail
            while index < len(groups) and groups[index].start < detail.end:
                index += 1


def _digits(written: str) -> str:
    word = written.casefold()
    return "0" if word == "oh" else str(_WORDS.index(word)) if word in _WORDS else word.translate(_AS_DIGITS)


def _joined(text: str, groups: Sequence[_Group]) -> list[_Group]:
    """The first group, and those after it that could be part of one number."""
    joined, count = [groups[0]], len(groups[0].digits)
    for group in groups[1:]:
        count += len(group.digits)
        if count > _MOST_DIGITS or not _GAP.fullmatch(text, joined[-1].end, group.start):
            break
        joined.append(group)
    return joined


def _number(text: str, groups: Sequence[_Group], lead: str) -> Detail | None:
    """A well-known shape wins over a guess, and then the longest wins."""
    if sum(len(group.digits) for group in groups) < 5:
        return None
    cues = list(_cues(lead))
    for recognise in (_mobile, _known_shape, _guess):
        for count in range(len(groups), 0, -1):
            start, end = groups[0].start, groups[count - 1].end
            sizes = tuple(len(group.digits) for group in groups[:count])
            digits = "".join(group.digits for group in groups[:count])
            if len(digits) == 17 and text[end : end + 1] in ("x", "X"):
                digits, end = digits + "x", end + 1
            if kind := recognise(_Candidate(text[start:end], digits, sizes, lead, cues)):
                return _detail(text, start, end, kind, digits)
    return None


def _cues(lead: str) -> Iterator[Kind | None]:
    for found in _CUE.finditer(lead):
        kind = list(_CUES)[(found.lastindex or 1) - 1]
        # A word such as 订单 spares only a number in its own clause.
        if kind or not re.search("[,。;!?打]", lead[found.end() :]):
            yield kind


class _Candidate(NamedTuple):
    written: str
    digits: str
    sizes: tuple[int, ...]
    lead: str
    cues: Sequence[Kind | None]

    @property
    def is_list(self) -> bool:
        is_dictated = set(self.sizes) == {1} and self.written[0].isascii() and self.written[0].isalpha()
        return bool(_WEAK_GAP.search(self.written)) and not is_dictated

    @property
    def is_impersonal(self) -> bool:
        return bool(self.cues) and self.cues[-1] is None


def _mobile(number: _Candidate) -> Kind | None:
    is_whole = not number.is_list or number.sizes[-3:] == (3, 4, 4) or set(number.sizes) == {1}
    return "PHONE" if is_whole and _MOBILE.fullmatch(number.digits) else None


def _known_shape(number: _Candidate) -> Kind | None:
    written, digits, sizes, lead, cues = number
    if number.is_list and len(sizes) > 2:
        return None
    if _LANDLINE.fullmatch(digits):
        return "PHONE"
    if number.is_list:
        return None
    if _IDENTITY.fullmatch(digits) and not (number.is_impersonal and len(digits) == 15):
        return "ID"
    if lead.endswith("+") and not lead[-2:-1].isdigit() and 8 <= len(digits) <= 15:
        return "PHONE"
    in_fours = sizes in ((4, 4, 4, 4), (4, 4, 4, 4, 3), (4, 6, 5), (6, 13))
    if 15 <= len(digits) <= 19 and digits[0] in "3456" and (in_fours or len(sizes) == 1):
        is_sure = digits.isdigit() and _passes_luhn(digits)
        return "CARD" if is_sure or not number.is_impersonal else None
    if number.is_impersonal:
        return None
    if re.fullmatch(r"[48]00\d{7}", digits) or (
        sizes in ((3, 3, 4), (1, 3, 3, 4)) and (cues or " " not in written or ")" in written)
    ):
        return "PHONE"
    return "ID" if re.fullmatch(r"\d{3}-\d\d-\d{4}", written) else None


def _guess(number: _Candidate) -> Kind | None:
    written, digits, sizes, _, cues = number
    if number.is_list or number.is_impersonal or re.fullmatch(r"\d+\.\d\d?", written):
        return None
    cue, count = cues[-1] if cues else None, len(digits)
    if cue == "PHONE" and (
        7 <= count <= 13 or (len(sizes) == 1 and re.fullmatch(r"(?:9[56]|1[0-2])\d{3,4}", digits))
    ):
        return cue
    if cue in ("ID", "CARD") and count >= 8 and (len(sizes) == 1 or min(sizes[:-1]) > 1):
        return cue
    is_spelt = not any(char.isdigit() for char in written)
    if len(sizes) > 1 and not is_spelt:
        is_local = re.fullmatch(
            r"(?!(?:19|20)\d\d)(?!\d{2,3}0-\d{3}0)[2-9]\d{2,3}-\d{4}|0\d{2,4}[ -]\d{3,4}[ -]?\d{3,4}", written
        )
        return "PHONE" if is_local else None
    if _DATE.fullmatch(digits) or (count <= 10 and digits.endswith("0000")) or digits in "012345678910":
        return None
    if count in (7, 8) and digits[0] not in "01":
        return "PHONE"
    return "NUMBER" if count >= 9 else None


def _detail(text: str, start: int, end: int, kind: Kind, digits: str) -> Detail:
    if kind != "PHONE":
        return Detail(start, end, kind, digits)
    start -= text[start - 1 : start] == "+"
    start -= text[start - 1 : start] == "(" and ")" in text[start:end]
    national = _MOBILE.fullmatch(digits) or _LANDLINE.fullmatch(digits)
    if extension := _EXTENSION.match(text, end):
        end = extension.end() + ("(" in extension[0] and text[extension.end() : extension.end() + 1] == ")")
    return Detail(start, end, kind, national[1] if national else digits)


def _passes_luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(value // 10 + value % 10 for value in doubled) % 10 == 0
