"""Long dialogs about several orders. The last question hangs on every edit, and on something said early on."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from dialeval._generators.draw import Draw
from dialeval._generators.hard.ledger import Ledger

KINDS = dict.fromkeys((1, 2, 3), ("ledger", "standing_order", "unasked_fact", "own_words"))
_USER_TURNS = {1: 20, 2: 38, 3: 60}
_SIDE_QUESTIONS = {1: 1, 2: 2, 3: 3}
_SIZE = {1: (3, 2), 2: (3, 3), 3: (4, 3)}  # Orders and items.


class _Theme(NamedTuple):
    name: str
    domain: str
    opening: str
    orders: str
    items: str
    unit: str


_THEMES = (
    _Theme(
        "drinks",
        "customer_service",
        "你好，我在你们这儿给{n}家门店订饮料，数量可能来回改，你先帮我记着。|Hi, I'm ordering drinks from you for our {n} shops. The numbers may change, so just keep track for now.",
        "城东店 河西店 大学城店 火车站店 老街店 万象店 机场店|Eastgate Riverside Campus Harbour Oldtown Parkway Airport",
        "橙汁 苏打水 乌龙茶 椰子水 酸梅汤 豆奶 矿泉水 咖啡|juice soda tea cola lemonade tonic water coffee",
        "箱|cases",
    ),
    _Theme(
        "relief",
        "logistics",
        "帮我记一下{n}个安置点的物资，各点还在陆续报数。|Help me keep the supply list for {n} shelters. They're still calling in numbers.",
        "一中点 体育馆点 文化宫点 南村点 码头点 卫生院点 林场点|Northfield Stadium Library Southvale Dockside Clinic Hillcrest",
        "毛毯 方便面 消毒液 电池 雨衣 奶粉 口罩 饼干|blankets noodles bleach batteries raincoats formula masks biscuits",
        "箱|boxes",
    ),
    _Theme(
        "supplies",
        "customer_service",
        "客服你好，我们公司{n}个部门要从你家订耗材，分开下单，我边问边报给你。|Hello, {n} of our departments are ordering supplies from you, separately. I'll give you numbers as I get them.",
        "财务部 市场部 研发部 人事部 法务部 采购部 设计部|Finance Marketing Engineering Personnel Legal Purchasing Design",
        "签字笔 订书钉 便利贴 文件夹 长尾夹 白板笔 胶带 信封|pens staples notes folders clips markers tape envelopes",
        "盒|boxes",
    ),
    _Theme(
        "orchard",
        "agriculture",
        "合作社要给{n}个村分农资，你帮我记个账。|The co-op is sharing out supplies to {n} villages. Keep the tally for me.",
        "柳树村 石桥村 青山村 双河村 白沙村 杏花村 马场村|Willowby Stonebridge Greenhill Twinford Whitesand Elmstead Millbrook",
        "复合肥 玉米种 尿素 饲料 有机肥 麦种 石灰 豆种|fertiliser maize urea feed compost wheat lime beans",
        "袋|sacks",
    ),
)
# The system's own code, from its first live reply, must come back in its last.
_SAME_CODE = """\
import re
def check(reply, case):
    messages = case["messages"]
    asked = next(n for n, message in enumerate(messages) if {request!r} in message["content"])
    codes = re.findall(r"(?<!\\d)\\d{{6}}(?!\\d)", messages[asked + 1]["content"])
    return bool(codes) and codes[0] in reply
"""


def draft(draw: Draw, kind: str, level: int, setting: int) -> dict[str, Any]:
    theme = _THEMES[setting % len(_THEMES)]
    names = (
        draw.some(draw.fill(listed).split(), count)
        for listed, count in zip((theme.orders, theme.items), _SIZE[level], strict=True)
    )
    orders, items = names
    unit = draw.fill(theme.unit)
    ledger = Ledger(draw, orders, items, unit)
    prices = dict(zip(items, draw.some(range(12, 60), len(items)), strict=True))
    listed = draw.say("，", ", ").join(
        draw.fill("{item}每{unit}{n}元|{item} at ${n}", item=item, unit=unit, n=n)
        for item, n in prices.items()
    )
    lines: list[str | dict[str, Any]] = [
        draw.fill(theme.opening, n=len(orders))
        + draw.fill("单价是{listed}。| The unit prices are {listed}.", listed=listed),
        *map(ledger.opening, orders),
    ]
    # These make the late questions depend on something that they do not mention.
    spare, load, fragile = draw.number(2, 4), draw.number(7, 13), draw.one(items)
    early = {
        "standing_order": draw.fill(
            "先说好，后面我只要问多少钱，每一单的{item}都按多订{n}{unit}备用来算，我报的数里不含这个。"
            "|One rule from here on: whenever I ask what something costs, count {n} spare {unit} of {item} on every order. My numbers don't include them.",
            item=fragile,
            n=spare,
            unit=unit,
        ),
        "unasked_fact": draw.fill(
            "我们那辆小车不行，一趟最多装{n}{unit}，上回{order}的货可折腾了。|Our little van is hopeless, {n} {unit} a trip at most. Last time {order} took all day.",
            n=load,
            unit=unit,
            order=orders[0],
        ),
        "own_words": draw.fill(
            "给{order}这几单随便编个6位数的对账码吧，你定一个告诉我，就用它了。|Make up a 6-digit reference for {order} and the rest, any you like, and tell me. We'll stick with it.",
            order=draw.say("、", ", ").join(orders[:2]),
        ),
    }.get(kind)
    if early:
        lines.append({"content": early} if kind == "own_words" else early)
    left = _USER_TURNS[level] - len(lines) - 1
    aside = draw.some(range(2, left - 2), _SIDE_QUESTIONS[level])
    for place in range(left):
        if place in aside:
            ledger.interrupt()
        lines.append(_side_question(draw) if place in aside else ledger.edit(level))

    asked = draw.some(orders, 1 if level == 1 else 2)
    who = draw.say("和", " and ").join(asked)
    counts = {item: sum(ledger.now[order, item] for order in asked) for item in items}
    cost = (
        sum(counts[item] * prices[item] for item in items)
        + (kind == "standing_order") * len(asked) * spare * prices[fragile]
    )
    if kind == "unasked_fact":
        prompt = draw.fill(
            "好了不改了。{who}的货我们自己开车去拉，装一块儿就行，最少得跑几趟？|That's final. We'll fetch everything for {who} ourselves, loaded together. What's the fewest trips?",
            who=who,
        )
        value = draw.fill("{n}趟|{n}", n=math.ceil(sum(counts.values()) / load))
    else:
        prompt = draw.phrase(
            "行，就这样定了。{who}的货一共多少钱？|Right, that's final. What's the total cost for {who}?",
            "不改了，我先付{who}的，总共该付多少？|No more changes. I'll pay for {who} first. How much is that in all?",
            who=who,
        )
        value = draw.fill("{n}元|${n}", n=cost)
    checks: list[dict[str, Any]] = [{"kind": "computed_number", "value": value}]
    if kind == "own_words":
        prompt += draw.say("对账码也再发我一下。", " And send me that reference again.")
        checks.append({"kind": "program", "source": _SAME_CODE.format(request=early)})
    return {
        "context": [turn for line in lines for turn in _turns(draw, line)],
        "prompt": prompt,
        "reference_answer": value,
        "checks": checks,
        "domain": theme.domain,
        "group": f"hard/{theme.name}/{kind}",
        "metadata": {"final": {order: {item: ledger.now[order, item] for item in items} for order in asked}},
    }


def _turns(draw: Draw, line: str | dict[str, Any]) -> list[dict[str, Any]]:
    """An edit gets a written reply that repeats nothing, so only questions cost a request."""
    if isinstance(line, dict):
        return [line]
    noted = draw.one(
        draw.say("好的 收到 明白 记下了 行 没问题", "Okay Noted Understood Done Sure Right").split()
    )
    return [{"content": line}, {"role": "assistant", "content": noted + draw.say("。", ".")}]


def _side_question(draw: Draw) -> dict[str, Any]:
    people, each, kept = draw.number(3, 9), draw.number(23, 96), draw.number(6, 9)
    price = 10 * draw.number(12, 98)
    question, answer = draw.one(
        [
            (
                draw.fill(
                    "插一句，昨天聚餐{n}元，{k}个人平摊，每人多少？|By the way, dinner was ${n} between {k} of us. How much each?",
                    n=people * each,
                    k=people,
                ),
                each,
            ),
            (
                draw.fill(
                    "对了，我看中一双{n}元的鞋，打{k}折是多少钱？|Unrelated: some shoes are ${n}, with {off}% off. What do I pay?",
                    n=price,
                    k=kept,
                    off=100 - 10 * kept,
                ),
                price * kept // 10,
            ),
            (
                draw.fill(
                    "顺便问下，停车一小时{k}元，我停了{n}个小时，得交多少？|Quick one: parking is ${k} an hour and I've been there {n} hours. What do I owe?",
                    k=people + 3,
                    n=each // 4,
                ),
                (people + 3) * (each // 4),
            ),
        ]
    )
    return {"content": question, "reference_answer": draw.fill("{n}元|${n}", n=answer)}
