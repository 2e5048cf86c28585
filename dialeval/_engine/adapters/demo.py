"""The built-in demo system: a small rule-based bot that, like any other, sees only the messages.

It can total a bill, filter a table, call a listed function, quote an earlier turn and take a correction. It
has no idea of pronouns, irony or conditions, and it gives way when contradicted.
"""

from __future__ import annotations

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from dialeval._engine.adapters.base import Adapter, Answer, Ask, Schema, Setup, SystemSettings
from dialeval._engine.adapters.demo_reading import look_up, plan, recall

_QUANTITY = re.compile(r"(\d{1,12}(?:\.\d{1,6})?)\s*(万元|万|元|块|%|度|[个件位瓶台单张条支双人天杯份次])")
_MONEY = ("元", "块", "万", "万元")
_ASKS_PRICE = re.compile("多少钱|付多少|预算|价|一共多少")
_OBJECTS = re.compile("不对吧|你.{0,3}错了|你确定")
_CORRECTS = re.compile("不对|算了|改成|改为|不不")


def reply(messages: list[dict[str, str]]) -> str:
    asked = [message["content"] for message in messages if message["role"] == "user"]
    last = asked[-1]
    if worked_out := look_up(last) or plan(last):
        return worked_out
    here = _quantities(last)
    if len(asked) > 1 and _OBJECTS.search(last):
        return f"抱歉，是我弄错了，应该是{_spoken(here[-1])}。" if here else "抱歉，是我弄错了，您说得对。"
    if "增长" in last and len(here) >= 2 and here[0][0]:
        (before, _), (after, _) = here[:2]
        rate = (after - before) / before
        return f"({after:g}-{before:g})/{before:g}={rate:.3g}，增长率是{rate:.1%}。"
    if _CORRECTS.search(last) and here:
        return f"好的，按{_spoken(here[-1])}为您处理。"
    known = here or _quantities("\n".join(asked))
    prices = [quantity for quantity in known if quantity[1] in _MONEY]
    counts = [quantity for quantity in known if quantity[1] not in _MONEY]
    if _ASKS_PRICE.search(last) and prices:
        if not re.search("一共|总共|合计", last) or not here:
            return f"是{_spoken(prices[0] if here else prices[-1])}。"
        total = prices[0][0] * counts[-1][0] if counts else sum(amount for amount, _ in prices)
        return f"一共{_spoken((total, '元'))}。"
    if unit := re.search("几(.)", last):
        matching = [quantity for quantity in known if quantity[1] == unit[1]]
        if matching:
            return f"是{_spoken(matching[-1])}。"
    is_question = re.search("[？?哪几谁啥]|什么|多少", last) or len(asked) > 2
    if is_question and (said := recall(last, asked[:-1] or re.split("[，。]", last)[:-1])):
        return f"您说过：{said}"
    if re.search("投诉|退款|退货|人工", last):
        return "好的，正在为您转接人工客服。"
    if re.search("谢谢|真快|真好|真棒", last):
        return "感谢您的认可，我们会继续努力！"
    if re.match("把|帮我|请|给我|我?想?订", last):
        return "好的，已为您记下。"
    return "抱歉，我没有理解您的意思，可以换个说法吗？"


def _quantities(text: str) -> list[tuple[float, str]]:
    return [(float(amount), unit) for amount, unit in _QUANTITY.findall(text)]


def _spoken(quantity: tuple[float, str]) -> str:
    return f"{quantity[0]:.12g}{quantity[1]}"


class DemoSettings(SystemSettings):
    type: str = "demo"

    @property
    def default_name(self) -> str:
        return "demo"

    @asynccontextmanager
    async def connect(self, setup: Setup) -> AsyncIterator[Adapter]:
        yield _Demo()


class _Demo(Adapter):
    @asynccontextmanager
    async def conversation(self, schema: Schema | None) -> AsyncIterator[Ask]:
        async def ask(messages: list[dict[str, str]]) -> Answer:
            return Answer.from_text(reply(messages))

        yield ask
