"""E-mail addresses, and the identifiers that hold letters."""

from __future__ import annotations

import re
from collections.abc import Iterator

from dialeval._tools.upkeep.masking.details import HAN, Detail, Kind

_AT = r"(?: ?@ ?| ?[\[(]at[\])] ?| ?艾特 ?)"
_DOT = r"(?:[.。点]| ?[\[(]dot[\])] ?| dot )"
_COMMON_ENDING = r"(?:com|cn|net|org|edu)"
_MAILBOX = r"(?<![a-z0-9])[a-z0-9][a-z0-9._%+'-]{0,63}"
_HOST = r"[a-z0-9-]{1,63}"
_ON_PLATES = "京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼"
_IS = r"(?:号码|号| number| no\.?| id)?[ ]?(?:就是|是|为|is)?[ :]{0,3}"

_PATTERNS: list[tuple[Kind, str]] = [
    ("EMAIL", rf"({_MAILBOX}{_AT}{_HOST}(?:\.{_HOST}){{0,4}}(?:\.[a-z]{{2,24}}|{_DOT}{_COMMON_ENDING}))"),
    (
        "EMAIL",
        rf"({_MAILBOX}(?: dot {_MAILBOX}){{0,2}}(?: at |#){_HOST}{_DOT}{_COMMON_ENDING}(?:{_DOT}cn)?)(?![a-z])",
    ),
    ("EMAIL", rf"((?:(?![是为到箱给发至])[{HAN}]){{1,4}}@{_HOST}\.{_COMMON_ENDING}(?:\.cn)?)"),
    (
        "ID",
        rf"(?:护照|護照|通行证|台胞证|回乡证|身份证|身分證|证件|驾照|驾驶证|军官证|passport|licen[cs]e|\bid){_IS}"
        r"([a-z]{1,2}\d{6,12}(?:\([\da]\))?)",
    ),
    ("CARD", r"\biban[ :]{1,3}(?:is )?((?-i:[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?\d{1,3})?))"),
    (
        "ACCOUNT",
        rf"(?:微信|(?<![a-z])(?:wechat|vx|wx|qq)){_IS}((?=[a-z]{{0,20}}[\d_])[a-z\d][a-z\d_-]{{4,27}})"
        r"(?![a-z\d_@元块-])",
    ),
    ("ID", rf"([{_ON_PLATES}](?-i:[A-Z][· ]?(?=[A-Z]{{0,3}}\d)[A-Z\d]{{5,6}}))(?![a-z\d])"),
]


def find_accounts(text: str) -> Iterator[Detail]:
    for kind, pattern in _PATTERNS:
        for found in re.finditer(pattern, text, re.IGNORECASE):
            if not found[1].isdigit() or len(found[1]) != 11:  # An account can be a mobile number.
                yield Detail(*found.span(1), kind, found[1].casefold().replace(" ", ""))
