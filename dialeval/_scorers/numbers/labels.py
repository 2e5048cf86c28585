"""Digits that name something rather than measure it: dates, times, ids, ordinals, list numbering."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple


class Label(NamedTuple):
    start: int
    end: int
    # "named" labels hold one number that a question can ask for: a year, a rank, an extension.
    kind: Literal["named", "noise"]


_ZH = "[一二两三四五六七八九十]"
_N = rf"(?:\d{{1,2}}|{_ZH}{{1,3}})"
_YEAR = r"(?:1[89]|20)\d\d"
_MONTH = (
    r"(?-i:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
)
_NO_UNIT = r"(?![\d%]|[.,]\d| ?[元万亿个件台人天折块次])"
_NOISE = [
    r"https?://[!-~]{1,500}|@[\w.-]{1,60}",
    rf"{_YEAR}([-/.])\d\d?\1\d\d?(?!\d)|\d\d?/\d\d?/{_YEAR}|{_YEAR}-(?:0[1-9]|1[0-2])(?![\d=]| =)",
    rf"{_YEAR} ?[-~至到] ?{_YEAR} ?(?:年|财年)",
    rf"{_N} ?月 ?{_N} ?[日号]|\d\d?[-~至到]\d\d?月",
    rf"\b{_MONTH}\.? \d\d?(?:st|nd|rd|th)?\b(?:, {_YEAR})?|\d\d? {_MONTH}\b(?: {_YEAR})?",
    r"\d{1,3}(?::\d{1,3}){1,3}(?!\d)(?: ?[ap]\.?m\b)?",
    r"\d{1,9}(?:\.\d{1,9}){2,5}",
    r"(?:[48]00-\d{3,4}-\d{3,4}|0\d{2,3}-\d{7,8}|1[3-9]\d-\d{4}-\d{4}|1-\d{3}-\d{3}-\d{4})(?!\d)",
    r"7 ?[×x*] ?24(?: ?小时|(?![\d ]|=))|24/7\b|双(?:11|12|十一|十二)|\[\d\d?\]|\d\u20e3",
    r"(?<![0-9一两每本上下这])(?:周|星期|礼拜)[一二三四五六](?![十百千万次天个])"
    r"|[上下本这每]周[一二三四五六](?![十百次天个])",
    r"^[ #•]{0,7}(?:\d\d?(?:\.(?!\d)|、(?!\d)|\))|[一二三四五六七八九十][、.])(?= ?[^\s])",
    r"(?:^|(?<=[。;:，]))[ #•]{0,7}\(\d\d?\)(?= ?[^\s×÷*/+=。-])|(?<=[。;:])\d(?:\. |[、)])(?=[^\d\s])",
    rf"(?:步骤|方法|方案|解法|问题|情况|选项|\b(?:step|method|option|case|part|question)) ?{_N}{_NO_UNIT}",
    r"[a-z_]{1,20}(?<!\bx)(?<!\brmb)(?<!\busd)(?<!\bcny)\d(?:[\w-]|\.\d){0,40}|(?-i:[A-Z]{2,10})-\d[\w-]{0,40}",
    rf"\b(?:iphone|ipad|mate|windows|android|ios|python) \d{{1,2}}{_NO_UNIT}",
    r"0\d{2,30}(?![\d.,])",
]
_NAMED = [
    rf"(?:{_YEAR}|[一二][〇零一二三四五六七八九]{{3}}) ?(?:年|财年)",
    rf"\b(?:in|since|from|until|during|as of|year|fy) {_YEAR}\b(?![.,]\d| ?[%=×*/+-])",
    rf"第 ?(?:\d{{1,9}}|[零百千{_ZH[1:-1]}]{{1,9}})|\d{{1,4}}(?:st|nd|rd|th)\b|(?:#|\bno\. ?)\d{{1,30}}",
    rf"{_N} ?(?:月份?|季度)(?![租费])|\d{{1,6}} ?(?:号|楼|室|年级)|{_ZH}{{1,3}}(?:号|楼|年级)",
    rf"\d\d? ?点(?!\d{{1,2}}[^\d分])(?:半|钟|整|\d\d?分)?|(?:[上中下]午|[早晚]上|凌晨) ?{_N} ?[点时]"
    rf"|{_ZH}{{1,2}}点[钟半整]",
    r"\d\d? ?(?:[ap]\.?m\b|o'clock)",
    r"(?:单号|编号|[工卡账尾型货学]号|号码|电话|热线|拨打|致电|订单|工单|验证码|取件码|邮编|分机"
    r"|\b(?:id|order number|order|ticket|phone|call|room|flight|code))"
    rf"(?:是|为| is)?:? ?\d{{3,30}}(?:[ -]\d{{3,4}}){{0,3}}{_NO_UNIT}",
    rf"1[3-9]\d{{9}}{_NO_UNIT}",
]
# A label never starts in the middle of a number or of a Latin word.
_LABEL = re.compile(
    r"(?:(?<![\d.])(?<!\d,)|(?!\d))(?:(?<![a-z_])|(?![a-z_]))"
    rf"(?:{'|'.join(_NOISE)}|(?P<named>{'|'.join(_NAMED)}))",
    re.IGNORECASE | re.ASCII | re.MULTILINE,
)


def find_labels(text: str) -> Iterator[Label]:
    for match in _LABEL.finditer(text):
        yield Label(match.start(), match.end(), "named" if match["named"] else "noise")
