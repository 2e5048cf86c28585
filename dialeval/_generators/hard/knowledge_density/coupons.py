"""A sale's coupons, and a basket that may be split into orders to get the most out of them."""

from __future__ import annotations

from typing import Any

from dialeval._generators.draw import Draw
from dialeval._generators.hard.knowledge_density.problem import Problem, clauses

_CLAUSES = (
    "购物车可以任意拆成多单，每件商品只能放在一单里。每单最多用一张券，每张券只能用一次，也可以不用。|A basket may be split into any orders, with each item in one of them. An order takes at most one coupon, and each coupon works once or stays unused.",
    "满减券的门槛按该单中适用商品的标价合计算，达到即可。品类券只适用于该品类，但同一单里可以有其他商品。|A coupon's threshold counts the listed prices of the order's eligible items, and reaching it is enough. A category coupon is for its category alone, though the order may hold other things.",
    "秒杀商品不适用任何券：不计入门槛，也不打折。|Flash-sale items are eligible for no coupon. They count toward no threshold and get no discount.",
    "折扣券没有门槛，对该单中的适用商品打折，不设上限。|A percentage coupon has no threshold and no limit, and applies to the order's eligible items.",
    "每单运费{postage}元；该单用券后的商品金额（含秒杀商品）满{free}元的免运费。|Postage is ${postage} an order, and free if its goods, flash-sale ones included, come to ${free} or more after the coupon.",
)
_GOODS = {
    "食品|food": "坚果 橄榄油 咖啡豆 大米 蜂蜜 牛肉干 茶叶|nuts oil coffee rice honey jerky tea",
    "家居|home": "台灯 炒锅 枕头 地毯 毛巾 水壶 挂钟|lamp wok pillow rug towels kettle clock",
}


def settle(items: list[dict[str, Any]], coupons: list[dict[str, Any]], postage: int, free: int) -> float:
    """In cents, the least for each set of items, as each coupon in turn takes an order of its own."""

    def sums(counts: Any) -> list[int]:
        found = [0]
        for item in items:
            found += [each + 100 * item["price"] * counts(item) for each in found]
        return found

    def posted(cents: int) -> int:
        return cents + 100 * postage * (0 < cents < 100 * free)

    prices = sums(lambda item: True)
    best = list(map(posted, prices))
    for coupon in coupons:
        eligible = sums(lambda item, kind=coupon["kind"]: not item["flash"] and kind in ("", item["kind"]))
        off = [
            each * coupon["percent"] // 100 + 100 * coupon["off"] * (each >= 100 * coupon["from"])
            for each in eligible
        ]
        costs, earlier = [posted(price - less) for price, less in zip(prices, off)], list(best)  # noqa: B905
        for basket in range(len(prices)):
            order = basket
            while order:
                if off[order] and costs[order] + earlier[basket ^ order] < best[basket]:
                    best[basket] = costs[order] + earlier[basket ^ order]
                order = (order - 1) & basket
    return best[-1] / 100


def problem(draw: Draw, level: int) -> Problem:
    goods = [(draw.fill(kind), name) for kind, names in _GOODS.items() for name in draw.fill(names).split()]
    chosen = draw.some(goods, {1: 4, 2: 9, 3: 12}[level])
    items: list[dict[str, Any]] = [
        {"kind": kind, "price": draw.number(31, 189), "flash": place == 0}
        for place, (kind, _) in enumerate(chosen)
    ]
    kinds = [items[1]["kind"], "", "", ""][: {1: 1, 2: 3, 3: 4}[level]]
    share = sum(item["price"] for item in items[1:]) * 0.78 / max(len(kinds), 2)
    thresholds = draw.some(range(10 * round(share / 10) - 30, 10 * round(share / 10) + 40, 10), len(kinds))
    coupons = [
        {"kind": kind, "from": least, "off": 5 * round(least * draw.number(17, 26) / 500), "percent": 0}
        for kind, least in zip(kinds, thresholds, strict=True)
    ]
    coupons.append({"kind": "", "from": 0, "off": 0, "percent": draw.one([10, 15])})
    facts = {"postage": draw.number(6, 12), "free": draw.one([99, 129, 149])}
    terms = clauses(draw, "《年中大促用券规则》|Midsummer sale coupon terms", _CLAUSES, **facts)
    basket = [
        draw.fill(
            "{name}（{kind}{flash}）{price}元|{name} ({kind}{flash}) ${price}",
            name=name,
            kind=item["kind"],
            price=item["price"],
            flash=draw.say("，秒杀", ", flash sale") * item["flash"],
        )
        for (_, name), item in draw.some(list(zip(chosen, items, strict=True)), len(items))
    ]
    request = draw.fill(
        "我购物车里有：{basket}。\n手上的券：{coupons}。\n这些全都要买，也不想再凑别的。怎么拆最划算，连运费最少得花多少钱？"
        "|My basket: {basket}.\nMy coupons: {coupons}.\nI want all of it and nothing more. Split the best way, what's the least I can pay, postage included?",
        basket=draw.say("、", ", ").join(basket),
        coupons=draw.say("、", "; ").join(_told(draw, coupon) for coupon in coupons),
    )
    return Problem(terms, request, facts | {"items": items, "coupons": coupons}, "customer_service")


def _told(draw: Draw, coupon: dict[str, Any]) -> str:
    if percent := coupon["percent"]:
        return draw.fill("一张全场{n:g}折券|{off}% off anything", n=10 - percent / 10, off=percent)
    kind = coupon["kind"] or draw.say("全场", "anything")
    return draw.fill(
        "一张{kind}满{least}减{off}|${off} off ${least} of {kind}",
        kind=kind,
        least=coupon["from"],
        off=coupon["off"],
    )
