"""The units that can follow a number, how they convert, and a number with its unit, held exactly."""

import re
from dataclasses import dataclass
from fractions import Fraction

RATIO = "ratio"
POINTS = "percentage points"
COUNT = "count"
TIME = "time"
CALENDAR = "calendar"
WORKING_DAYS = "working days"
CURRENCIES = frozenset({"CNY", "USD", "EUR", "GBP", "JPY", "HKD"})


@dataclass(frozen=True)
class Unit:
    name: str
    dimension: str | None  # None where the word has several senses: 分 is a minute, a cent or a point
    factor: Fraction = Fraction(1)  # base units in one of these


# For each dimension, the factor and the spellings of each unit. A trailing "+" allows an English plural.
_MEASURES = {
    RATIO: [
        ("0.01", "%|percent|per cent|pct"),
        ("0.001", "‰"),
        ("0.1", "成"),
        ("0.1", "折"),
        ("1", "倍|times"),
    ],
    POINTS: [("0.01", "个百分点|百分点|percentage point+|pp"), ("0.0001", "个基点|基点|basis point+|bps")],
    "CNY": [("1", "元|元人民币|人民币|块钱|圆|¥|yuan|rmb|cny"), ("0.1", "角|毛|毛钱|角钱"), ("0.01", "分钱")],
    "USD": [("1", "美元|美金|$|us$|usd|dollar+|us dollar+|buck+"), ("0.01", "美分|cent+|¢")],
    "EUR": [("1", "欧元|€|eur|euro+")],
    "GBP": [("1", "英镑|£|gbp")],
    "JPY": [("1", "日元|yen|jpy")],
    "HKD": [("1", "港元|港币|hk$|hkd")],
    TIME: [
        ("0.001", "毫秒|ms|millisecond+"),
        ("1", "秒|秒钟|s|sec+|second+"),
        ("60", "分钟|min+|minute+"),
        ("3600", "小时|个小时|钟头|个钟头|h|hr+|hour+"),
        ("86400", "天|日|个自然日|自然日|day+"),
        ("604800", "周|星期|个星期|个礼拜|week+"),
    ],
    WORKING_DAYS: [("1", "个工作日|工作日|business day+|working day+")],
    CALENDAR: [("1", "个月|月|month+"), ("3", "个季度|季度"), ("12", "年|岁|周岁|year+|yr+")],
    "length": [
        ("0.001", "毫米|mm|millimeter+|millimetre+"),
        ("0.01", "厘米|公分|cm|centimeter+|centimetre+"),
        ("0.1", "分米|dm"),
        ("1", "米|m|meter+|metre+"),
        ("1000", "公里|千米|km|kilometer+|kilometre+"),
        ("0.0254", "英寸|inch|inches"),
        ("0.3048", "英尺|ft|foot|feet"),
        ("0.9144", "yard+"),
        ("1609.344", "英里|mile+"),
    ],
    "area": [
        ("0.0001", "平方厘米|cm^2|square centimeter+|square centimetre+"),
        ("0.01", "平方分米"),
        ("1", "平方米|平米|m^2|square meter+|square metre+"),
        ("2000/3", "亩"),
        ("10000", "公顷|hectare+"),
        ("1000000", "平方公里|平方千米|km^2|square kilometer+|square kilometre+"),
        ("0.09290304", "平方英尺|square foot|square feet|sq ft"),
    ],
    "volume": [
        ("0.001", "毫升|立方厘米|ml|cm^3|milliliter+|millilitre+"),
        ("1", "升|公升|立方分米|l|liter+|litre+"),
        ("1000", "立方米|m^3|cubic meter+|cubic metre+"),
        ("3.785411784", "加仑|gallon+"),
    ],
    "mass": [
        ("0.001", "毫克|mg|milligram+"),
        ("1", "克|g|gram+"),
        ("500", "斤"),
        ("1000", "千克|公斤|kg|kilo+|kilogram+"),
        ("1000000", "吨|ton+|tonne+"),
        ("28.349523125", "盎司|oz|ounce+"),
        ("453.59237", "磅|lb+|pound+"),
    ],
    "data": [("1", "mb"), ("1024", "gb"), ("1048576", "tb")],
    "energy": [("1", "千瓦时|度电|kwh")],
    "power": [("1", "瓦|watt+"), ("1000", "千瓦|kw")],
    "celsius": [("1", "摄氏度|°c|℃|degrees celsius")],
    "fahrenheit": [("1", "华氏度|°f|℉|degrees fahrenheit")],
}
_COUNTERS = (
    "个 人 件 台 只 辆 本 张 条 次 份 家 箱 瓶 盒 袋 包 杯 支 根 颗 棵 株 朵 头 匹 双 套 部 间 页 "
    "片 枚 粒 笔 单 款 种 项 场 趟 层 圈 组 排 桶 罐 碗 盘 道 题 户 座 架 艘 把 封 篇 首 节 晚 票 例 期 "
    "步 段 轮 局 批 卷 束 门 班 打 人次 积分 个积分"
)
_OF_SEVERAL_SENSES = ["块", "分", "度|°|degree+", "point+"]


def _spellings(written: str) -> list[str]:
    words = written.split("|")
    return [word.rstrip("+") for word in words] + [word[:-1] + "s" for word in words if word.endswith("+")]


def _table() -> dict[str, Unit]:
    rows: list[tuple[str | None, str, str]] = [(COUNT, "1", counter) for counter in _COUNTERS.split()]
    rows += [(None, "1", written) for written in _OF_SEVERAL_SENSES]
    rows += [(dimension, *row) for dimension, measures in _MEASURES.items() for row in measures]
    table: dict[str, Unit] = {}
    for dimension, factor, written in rows:
        spellings = _spellings(written)
        table |= dict.fromkeys(spellings, Unit(spellings[0], dimension, Fraction(factor)))
    return table | {"个人": table["人"], "位": table["人"], "名": table["人"]}


UNITS = _table()
PERCENT = UNITS["%"]
DISCOUNT = UNITS["折"]

# Words that only begin like a unit: 成本 is no tenth, and 分别 no minute.
_OTHER_WORDS = (
    "成[本为功人员交立绩]|折[扣算合旧]|分[别配给成为之]|升[级高至到]|周[一二三四五六末长]|元[旦素]|毛利"
    "|日[期元]"
)
_UNIT = re.compile(
    rf"[ -]?(?:(?!{_OTHER_WORDS})|(?=日元))("
    + "|".join(
        re.escape(spelling) + ("(?![a-z])" if spelling[-1].isascii() and spelling[-1].isalpha() else "")
        for spelling in sorted(UNITS, key=len, reverse=True)
    )
    + ")",
    re.IGNORECASE | re.ASCII,
)


def unit_at(text: str, position: int) -> tuple[Unit | None, int]:
    """The unit written at `position`, if any, and where it ends."""
    match = _UNIT.match(text, position)
    return (UNITS[match[1].lower()], match.end()) if match else (None, position)


@dataclass(frozen=True)
class Quantity:
    """`value` counts `unit`s and includes the scale: 1.2万元 is 12000 元, and 60% is 60 of the unit %."""

    value: Fraction
    text: str
    unit: Unit | None = None
    per: Unit | None = None  # the hour of "km/h"
    scale: int = 1  # the 万 or "million" that it was written with
    step: Fraction = Fraction(1)  # the worth of its last written digit; 0 for a fraction, which is exact
    approximate: bool = False

    @property
    def base_value(self) -> Fraction:
        """The value in the base unit of its dimension: 0.6 for 60%, 1500 for 1.5 km."""
        return self.value * self.unit.factor if self.unit else self.value

    @property
    def dimension(self) -> str | None:
        return self.unit.dimension if self.unit else None

    def restates(self, other: "Quantity") -> bool:
        """Whether both name one amount, perhaps in other units or rounded: 90 min and 1.5 h, 1/3 and 33%."""
        if self.dimension and other.dimension and self.dimension != other.dimension:
            return False
        if self.base_value == other.base_value:
            return True
        if self.value == other.value and not (self.unit and other.unit):
            return True
        gap = abs(self.base_value - other.base_value)
        steps = [each.step * (each.unit.factor if each.unit else 1) for each in (self, other)]
        return gap * 2 <= max(steps) and gap * 50 <= abs(self.base_value)
