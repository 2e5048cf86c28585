"""The built-in demo system: a small rule-based bot that, like any other, sees only the messages.

It can total a bill, filter a table, call a listed function, quote an earlier turn and take a correction. It
has no idea of pronouns, irony or conditions, and it gives way when contradicted.
"""

from __future__ import annotations

import operator
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from dialeval._engine.adapters.base import Adapter, Answer, Ask, Brief, Setup, SystemSettings

_QUANTITY = re.compile(r"(\d{1,12}(?:\.\d{1,6})?)\s*(万元|万|元|块|%|度|[个件位瓶台单张条支双人天杯份次])")
_MONEY = ("元", "块", "万", "万元")
_ASKS_PRICE = re.compile("多少钱|付多少|预算|价|一共多少")
_OBJECTS = re.compile("不对吧|你.{0,3}错了|你确定")
_CORRECTS = re.compile("不对|算了|改成|改为|不不")
_BOUND = r"[^，、。\d]{0,2}?(不?)(超过|高于|大于|低于|少于|小于)(\d{1,12})"
_QUESTION = re.compile("[？?]|[吗呢]。?$")


def reply(messages: list[dict[str, str]]) -> str:
    asked = [message["content"] for message in messages if message["role"] == "user"]
    last = asked[-1]
    if worked_out := _look_up(last) or _plan(last):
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
    if is_question and (said := _recall(last, asked[:-1] or re.split("[，。]", last)[:-1])):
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
    async def conversation(self, brief: Brief) -> AsyncIterator[Ask]:
        async def ask(messages: list[dict[str, Any]]) -> Answer:
            return Answer.from_text(reply(messages))

        yield ask


def _recall(question: str, earlier: Sequence[str]) -> str | None:
    """Quote the statement that is most like the question, and of equals the latest."""
    sentences = [part for text in earlier for part in re.findall(r"[^。！？\n]{1,200}[。！？]?", text)]
    wants_number = bool(re.search("几|多少|多[大长久]", question))

    def likeness(sentence: str) -> int:
        return _in_common(question, sentence) + 2 * (wants_number and bool(re.search(r"\d", sentence)))

    statements = [sentence for sentence in reversed(sentences) if not _QUESTION.search(sentence)]
    return max(statements, key=likeness, default=None)


def _look_up(message: str) -> str | None:
    """Filter and sort the first Markdown table by the columns that the text names. It derives nothing."""
    table = re.search(r"(?:^\|.*\|\n){3,}", message, re.MULTILINE)
    if not table:
        return None
    head, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table[0].splitlines())
    rows = [row for row in rows if len(row) == len(head)]
    request, named = message.splitlines()[-1], {}
    for column, title in enumerate(head[1:], 1):
        name, cells = title.partition("（")[0], {row[column] for row in rows}
        if not all(re.fullmatch(r"\d{1,12}", cell) for cell in cells):
            wanted = [cell for cell in cells if f"是{cell}" in request]
            rows = [row for row in rows if not wanted or row[column] in wanted]
        elif name in request:
            named[request.rindex(name)] = column
            for negated, word, bound in re.findall(re.escape(name) + _BOUND, request):
                holds = operator.gt if word[0] in "超高大" else operator.lt
                rows = [row for row in rows if holds(int(row[column]), int(bound)) != bool(negated)]
    if named:
        rows.sort(key=lambda row: int(row[named[max(named)]]), reverse="低到高" not in request)
    if top := re.search(r"(?:前|最.的)(\d{1,3})", request):
        rows = rows[: int(top[1])]
    if "多少" in request:
        return f"一共{len(rows)}个。"
    return f"是{'、'.join(row[0] for row in rows)}。" if rows else "没有符合条件的。"


def _plan(message: str) -> str | None:
    """For each clause, call the listed function that sounds most like it on the listed things that it names."""
    functions = re.findall(r"^- (\w+)\((\w+(?:, \w+)?)\): (.*)", message, re.MULTILINE)
    lists = re.findall(r"^- .*：(.*)", message, re.MULTILINE)
    things = [thing.partition("（")[0] for line in lists for thing in line.split("、") if thing]
    prose = "\n".join(line for line in message.splitlines() if not line.startswith("- "))
    calls = []
    for clause in re.split(r"[，。；\n]", prose) if functions else ():
        for thing in (thing for thing in things if thing in clause):
            rest = clause.replace(thing, "")
            name, parameters, purpose = max(functions, key=lambda listed: _in_common(rest, listed[2]))
            values = [word for word in purpose.split() if len(word) > 1 and word in rest]
            values += map(int, re.findall(r"\d{1,12}", rest))
            arguments = [thing, *values][: 1 + parameters.count(",")]
            calls.append(f"{name}({', '.join(map(repr, arguments))})")
    return "\n".join(["好的，计划如下：", "```python", *calls, "```"]) if calls else None


def _in_common(one: str, other: str) -> int:
    return sum(char.isalpha() and char not in "我你的是了个一" for char in set(one) & set(other))
