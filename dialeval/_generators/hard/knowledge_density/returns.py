"""A shop's return policy in two versions, and the things that a customer wants to send back."""

from __future__ import annotations

from typing import Any

from dialeval._generators.draw import Draw
from dialeval._generators.hard.knowledge_density.problem import Problem, clauses, day

_CLAUSES = (
    "退货期从签收次日起算，到申请当天：服装{clothes}天，数码{gadget}天，家居{home}天；有质量问题的一律{faulty}天。超期的不退。|The return window counts from the day after delivery to the day of the request: {clothes} days for clothes, {gadget} for gadgets and {home} for homeware, or {faulty} for anything faulty. Later ones are refused.",
    "清仓商品不退，有质量问题的除外。|Clearance goods cannot be returned unless they are faulty.",
    "退款以实付为基础。实付＝标价－该件分摊的优惠券。|A refund starts from what was paid: the price less the item's share of coupons.",
    "已拆封的数码商品扣实付的{fee}%，已拆封的家居商品扣{flat}元，服装不扣。有质量问题的不扣。|Opened gadgets lose {fee}% of what was paid, and opened homeware ${flat}. Clothes and faulty goods lose nothing.",
    "每退一件扣运费{postage}元，有质量问题的和实付满300元的免扣。赠品没退回的，不论原因再扣赠品价值。|Each item loses ${postage} for postage, unless it is faulty or at least $300 was paid for it. A free gift that is kept is deducted at its value, whatever the reason.",
    "新规：{change}及以后签收的商品，数码的退货期延长到{longer}天，但拆封扣费比例提高5个百分点。此前签收的仍按旧规。|New terms: gadgets delivered on or after {change} have {longer} days, and their fee for opening is 5 points higher. Earlier deliveries keep the old terms.",
)
_GOODS = {
    "clothes": "羽绒服 衬衫 牛仔裤 毛衣 风衣 连衣裙|coat shirt jeans jumper raincoat dress",
    "gadget": "耳机 键盘 音箱 手环 充电宝 摄像头|headset keyboard speaker tracker charger webcam",
    "home": "台灯 炒锅 枕头 地毯 收纳柜 挂钟|lamp wok pillow rug cabinet clock",
}


def settle(rules: dict[str, int], today: int, items: list[dict[str, Any]]) -> float:
    total = 0.0
    for item in items:
        is_new = item["kind"] == "gadget" and item["day"] >= rules["change"]
        window = rules["faulty" if item["faulty"] else "longer" if is_new else item["kind"]]
        if today - item["day"] > window or (item["clearance"] and not item["faulty"]):
            continue
        paid = item["price"] - item["coupon"]
        total += paid - item["gift"]
        if not item["faulty"]:
            opening = {
                "gadget": paid * (rules["fee"] + 5 * is_new) / 100,
                "home": rules["flat"],
                "clothes": 0,
            }
            total -= item["opened"] * opening[item["kind"]] + rules["postage"] * (paid < 300)
    return round(total, 2)


def problem(draw: Draw, level: int) -> Problem:
    today = draw.one(
        [35, 63, 94, 124, 155, 186, 216, 247, 277, 308]
    )  # Early in a month, so that windows cross its start.
    rules = {
        "clothes": 15,
        "gadget": 7,
        "home": 10,
        "faulty": 30,
        "longer": 14,
        "change": today - draw.number(9, 12),
    }
    rules |= {"fee": draw.one([10, 15]), "flat": draw.number(15, 30, 5), "postage": draw.number(8, 14)}
    goods = [(kind, name) for kind, names in _GOODS.items() for name in draw.fill(names).split()]
    chosen = draw.some(goods, {1: 3, 2: 7, 3: 14}[level])
    items = [
        {
            "kind": kind,
            "day": today
            - draw.one(
                [30, 31, 22] if (is_faulty := draw.chance(0.25)) else [3, 6, 7, 8, 9, 10, 11, 12, 14, 15, 16]
            ),
            "faulty": is_faulty,
            "price": draw.number(129, 489, 10),
            "coupon": draw.number(10, 60, 5) * draw.chance(0.6),
            "opened": is_faulty or draw.chance(0.6),
            "clearance": draw.chance(0.2),
            "gift": draw.number(15, 40, 5) * draw.chance(0.25),
        }
        for kind, _ in chosen
    ]
    terms = clauses(
        draw,
        "《优品商城退货规则》|Youpin returns policy",
        _CLAUSES,
        **rules | {"change": day(draw, rules["change"])},
    )
    opening = draw.fill(
        "今天{day}，我想把这些都申请退了，没特别说的就是没质量问题：|It's {day}, and I'd like to return these. They're not faulty unless I say so:",
        day=day(draw, today),
    )
    lines = [_told(draw, name, item) for (_, name), item in zip(chosen, items, strict=True)]
    request = "\n".join(
        [
            opening,
            *lines,
            draw.say(
                "能退的都退，我总共能拿回多少钱？",
                "If I return all that I can, how much do I get back in total?",
            ),
        ]
    )
    return Problem(terms, request, {"rules": rules, "today": today, "items": items}, "customer_service")


def _told(draw: Draw, name: str, item: dict[str, Any]) -> str:
    kinds = {"clothes": "服装|clothes", "gadget": "数码|gadget", "home": "家居|homeware"}
    notes = {
        "coupon": "摊了{n}的券|${n} of coupons on it",
        "clearance": "清仓时买的|bought on clearance",
        "faulty": "有质量问题|faulty",
        "gift": "送的赠品（值{n}）我留下了|I'm keeping the ${n} free gift",
    }
    parts = [
        draw.fill(
            "{name}（{kind}）标价{n}|{name} ({kind}), priced ${n}",
            name=name,
            kind=draw.fill(kinds[item["kind"]]),
            n=item["price"],
        ),
        draw.fill("{day}签收|delivered {day}", day=day(draw, item["day"])),
        draw.fill("拆过了|opened" if item["opened"] else "没拆|unopened"),
        *(draw.fill(wording, n=item[key]) for key, wording in notes.items() if item[key]),
    ]
    return draw.say("，", ", ").join(parts)
