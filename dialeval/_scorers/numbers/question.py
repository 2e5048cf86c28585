"""What a question tells us about its answer: the unit, the subject, and the numbers that it already gives."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Literal

from dialeval._scorers.numbers.markup import plain_text
from dialeval._scorers.numbers.scanner import scan
from dialeval._scorers.numbers.units import PERCENT, Unit, unit_at

Direction = Literal["up", "down"]

FALLS = (
    r"下降|下跌|下滑|下调|降低|减少|缩减|萎缩|回落|亏损|负增长|降幅|跌幅|[降跌亏少]了"
    r"|\b(?:decreas|declin|reduc)[a-z]{1,4}|\b(?:drop(?:s|ped)?|f[ae]ll|fallen|down|loss|lost|lose)\b"
)
RISES = (
    r"(?<!负)增长|增加|上升|上涨|上调|提高|提升|盈利|增幅|涨幅|[涨赚多]了"
    r"|\bincreas[a-z]{1,3}|\b(?:gr[eo]w|growth|r[io]se|risen|up|gain(?:ed)?|profit)\b"
)


@dataclass(frozen=True)
class Question:
    text: str
    unit: Unit | None  # 多少分钟
    scale: int  # 多少万元
    noun: str  # the stem of "eggs" in "how many eggs"
    subject: str  # the words that lead up to the answer: 增长率 in 增长率是多少
    direction: Direction | None
    supposes: bool  # it has an "if" of its own
    wants_money: bool
    wants_ratio: bool
    wants_former: bool  # the value before a change
    wants_share: bool  # each, on average
    wants_label: bool  # a year, a rank
    wants_difference: bool
    wants_limit: bool  # 至少, at most

    @cached_property
    def given(self) -> frozenset[tuple[Fraction, Unit | None]]:
        amounts = (each.quantity for each in scan(self.text) if each.kind == "amount")
        return frozenset((each.value, each.unit) for each in amounts)


_FLAGS = re.IGNORECASE | re.ASCII
_LONGEST_REQUEST = 300
_ASKS = re.compile(r"多少|几(?!乎)|多[久长远大高重]|哪|\b(?:how|what|which)\b", _FLAGS)
_COMMANDS = re.compile(r"\?|求|算|\b(?:calculate|find|compute)\b", _FLAGS)
_SENTENCE_END = re.compile(r"[。!?\n]|\. ")
_UNIT_FOLLOWS = re.compile(
    r"(?:多少|(?<![第周期之])几|单位[:为是]|[以用按](?=.{1,5}(?:为单位|表示|计)))(?P<zh>万|亿)?"
    r"|\b(?:how many|(?:answer|time|length|distance|weight|speed),? in|, in)(?: more| fewer)? "
    r"(?:(?P<en>thousand|million|billion)s? (?:of )?)?",
    _FLAGS,
)
_SCALES = {"万": 10**4, "亿": 10**8, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_NOUN = re.compile(r"\bhow many (?:more |fewer |total )?([a-z]{3,20}?)(?:ie|e)?s?\b", _FLAGS)
_SUBJECT = re.compile(
    r"([\u4e00-\u9fff]{2}?)(?:是|为|有|了|的是|应该是|大约是|约为|等于)?(?:多少|几|百分之[几多])"
    r"|\bwhat(?:'s| is| was| are| will be) (?:the |his |her |their |my )(?:[a-z']{1,15} ){0,2}?"
    r"([a-z]{3,15})(?: of| in| for| after|\?)",
    _FLAGS,
)


@lru_cache(maxsize=16)  # repeats of a case ask the same thing
def read_question(source: str) -> Question:
    text = plain_text(source).text
    request = _request(text)

    def says(pattern: str) -> bool:
        return re.search(pattern, request, _FLAGS) is not None

    unit, scale = _asked_unit(request)
    if unit is None and says(r"百分之[几多]|百分[比数率]|\bpercent(?:age)?\b"):
        unit = PERCENT
    falls, rises = says(FALLS), says(RISES + "|利润[是为有]?多少")
    noun, subjects = _NOUN.search(request), _SUBJECT.findall(request)
    return Question(
        text=text,
        unit=unit,
        scale=scale,
        noun=noun[1].lower() if noun else "",
        subject="".join(subjects[-1]).lower() if subjects else "",
        direction=None if falls == rises else "down" if falls else "up",
        supposes=re.search(r"如果|假如|要是|若|\bif\b", text[-_LONGEST_REQUEST:], _FLAGS) is not None,
        wants_money=unit is None
        and says(
            r"多少钱|[付花退收]多少|(?:[价费]|金额|价格|费用)[是为]?多少|\bhow much\b.{0,60}\b"
            r"(?:money|cost|pay|spend|earn)"
        ),
        wants_ratio=unit is None
        and says(r"(?:率|比例|占比|幅)(?:大?约)?[是为有]?多[少大]|几分之几|\b(?:probability|fraction)\b"),
        wants_share=says(r"平均|[人月日年]均|每|单价|\b(?:each|average|mean|per)\b")
        and not says(r"[一总]共|总|合计|\b(?:total|altogether)\b"),
        wants_former=says(r"最[初早]|一开始|起初|原[来本先价]|改之?前|\b(?:original|initial|at first)"),
        wants_label=says(
            r"哪一?年|第几|几[点号月楼]|(?:什么|哪个)年份|年份(?:[是为]?(?:多少|什么|哪|几)|\W*$)"
            r"|(?:号|码|电话|排名)[是为]?多少|\b(?:what|which) "
            r"(?:year|floor|rank|place)\b"
        ),
        wants_difference=falls
        or rises
        or says(
            r"比|差|[多少高低贵省]出?了?(?:多少|几)|便宜|节省|优惠了?多少|\b"
            r"(?:than|more|fewer|less|difference|save)\b"
        ),
        wants_limit=says(
            r"至[少多]|最[少多低高大小长短]|起码|[上下]限|以[上下内]|满多少|超过多少|\b"
            r"(?:least|most|m(?:in|ax)imum|limit)\b"
        ),
    )


def _request(text: str) -> str:
    """The last sentence that asks, and what follows it (such as 单位：万元)."""
    asks = [match.start() for match in _ASKS.finditer(text)] or [m.start() for m in _COMMANDS.finditer(text)]
    position = asks[-1] if asks else max(0, len(text) - 2)
    start = max(0, position - _LONGEST_REQUEST)
    for end in _SENTENCE_END.finditer(text, start, position):
        start = end.end()
    # In Chinese the facts and the request often share a sentence; the request is its last clause.
    start = max(start, text.rfind("，", start, position) + 1)
    return text[start : position + _LONGEST_REQUEST]


def _asked_unit(request: str) -> tuple[Unit | None, int]:
    for match in reversed(list(_UNIT_FOLLOWS.finditer(request))):
        unit, _ = unit_at(request, match.end())
        scale = _SCALES.get((match["zh"] or match["en"] or "").lower(), 1)
        if unit or scale > 1:
            return unit, scale
    return None, 1
