"""An online shop's after-sales desk."""

from __future__ import annotations

from typing import Any

from dialeval._generators.draw import Draw
from dialeval._generators.hard.instruction.desk import Request, ServiceDesk
from dialeval._generators.hard.knowledge_density.problem import clauses

_POLICY = (
    "只有未发货的订单能取消；定制商品下单满24小时后不能取消。|Only an order that has not shipped can be cancelled, and a custom-made one only in its first 24 hours.",
    "未发货的订单可以改到任何已存地址；已发货的只能改到同一城市的已存地址；已签收的不能改。|An unshipped order can go to any saved address, a shipped one only to a saved address in the same city, and a delivered one nowhere.",
    "退货前必须知道原因和是否拆封。有质量问题的，签收30天内（含）可退。其他原因的，签收7天内（含）可退，金卡会员15天；定制商品和已拆封的数码商品不退。|Before a return you must know the reason, and whether it was opened. Faulty goods can go back up to and including day 30 after delivery. Others have 7 days, or 15 for gold members, and never if custom-made or an opened gadget.",
    "退款额＝实付金额（标价减去所用优惠券）。非质量问题的再扣运费{postage}元；金卡会员每月前2次非质量退货免扣。|The refund is what was paid: the price less its coupon. Unless it is faulty, deduct ${postage} for postage, which gold members are spared on their first 2 such returns of a month.",
    "符合退货条件但退款额超过{limit}元的，不要自己退，转人工。|If a return is allowed but its refund is over ${limit}, do not make it. Hand the order over.",
    "客户就送晚了要求补偿的，每晚1天补{daily}元券，金卡加倍，每单最多40元；每位客户每月合计最多{monthly}元，超出的部分不发。因天气晚到的不补。|If a customer asks to be compensated for a late delivery, give a ${daily} coupon for each day, doubled for gold members, up to $40 an order and ${monthly} a customer a month. Give what still fits. Delays from weather get nothing.",
)
_GOODS = {
    "数码|gadget": "耳机 平板 相机 投影仪 键盘 音箱|headset tablet camera projector keyboard speaker",
    "服装|clothing": "大衣 跑鞋 羽绒服 西装 皮靴 冲锋衣|coat trainers parka suit boots anorak",
    "定制|custom-made": "刻字钢笔 照片台历 窗帘 印字T恤|pen calendar curtains banner",
}
_ADDRESSES = ("家|home", "公司|office", "爸妈家|parents")


class Desk(ServiceDesk):
    domain = "customer_service"

    def __init__(self, draw: Draw, count: int) -> None:
        super().__init__(draw, count)
        self._rules = {
            "postage": draw.number(8, 18),
            "limit": draw.number(800, 1200, 100),
            "daily": draw.number(4, 8),
            "monthly": draw.number(50, 70, 10),
        }
        self.policy = clauses(
            draw,
            "你是优品商城的售后客服，客户已登录。规定如下：|You work in after-sales for Youpin. The customer is signed in. The policy:",
            _POLICY,
            **self._rules,
        )
        self._is_gold, self._returns, self._coupons = (
            draw.chance(0.6),
            draw.number(0, 2),
            draw.number(0, 35, 5),
        )
        here, away = draw.some(
            draw.say("杭州 成都 武汉 西安 南京 长沙", "Leeds Bristol Dundee Exeter Derby Bangor").split(), 2
        )
        self._cities = [here, here, away]
        self._goods = draw.some(
            [(draw.fill(kind), name) for kind, names in _GOODS.items() for name in draw.fill(names).split()],
            12,
        )
        addresses = [
            {"address_id": f"D{n + 1}", "label": draw.fill(label), "city": city}
            for n, (label, city) in enumerate(zip(_ADDRESSES, self._cities, strict=True))
        ]
        self.add(
            "U",
            membership="gold" if self._is_gold else "standard",
            non_faulty_returns_this_month=self._returns,
            late_coupons_this_month=self._coupons,
            addresses=addresses,
        )
        self.lookups = {
            "get_customer": {
                "description": draw.fill(
                    "查客户的会员等级、本月记录（不含本次对话）和已存地址|The customer's membership, saved addresses and this month's counts before this dialog"
                ),
                "prefix": "U",
            },
            "list_orders": {
                "description": draw.fill("列出客户的全部订单及详情|All the customer's orders, in detail"),
                "prefix": "A",
            },
        }
        self.actions = {
            "cancel_order": self.tool("取消订单|Cancel an order", "取消|cancel", is_final=True),
            "change_address": self.tool(
                "把订单改寄到一个已存地址|Send an order to a saved address",
                "改寄|redirect",
                address_id="string",
            ),
            "return_order": self.tool(
                "办理退货并退款|Return an order and refund an amount",
                "退货|return",
                is_final=True,
                refund="number",
            ),
            "give_coupon": self.tool(
                "为一个订单发放补偿券|Give a coupon for an order", "发放|issue", amount="number"
            ),
            "hand_over": self.tool(
                "把一个订单转给人工专员，对话继续|Hand one order over to a person. The dialog goes on",
                "转给|escalate",
            ),
        }

    def requests(self) -> list[Request]:
        makers = self.draw.some(
            [self._return] * 4 + [self._late] * 2 + [self._cancel, self._redirect], self.count
        )
        requests = [request for make in makers for request in make()]
        # A change of mind comes some turns after what it takes back.
        requests.sort(key=lambda request: request.said.startswith(("等等", "Wait")))
        for status in ("delivered", "unshipped"):
            self._order(status)
        self.shuffle()
        return requests

    def _order(self, status: str, **more: Any) -> tuple[str, str, dict[str, Any]]:
        kind, item = self._goods.pop()
        age = {"hours_since_order": self.draw.one([5, 20, 23, 26, 40])} if status == "unshipped" else {}
        delivery = (
            {"days_since_delivery": self.draw.one([2, 5, 7, 8, 12, 15, 16, 30]), "days_late": 0}
            if status == "delivered"
            else {}
        )
        fields = {
            "item": item,
            "category": kind,
            "status": status,
            "address_id": "D1",
            **age,
            **delivery,
            **more,
        }
        fields = {
            "price": self.draw.number(159, 1359, 20),
            "coupon_used": self.draw.one([0, 30, 50, 120]),
        } | fields
        return self.add("A", **fields), item, fields

    def _is(self, order: dict[str, Any], kind: int) -> bool:
        return bool(order["category"] == self.draw.fill(list(_GOODS)[kind]))

    def _return(self) -> list[Request]:
        draw, rules = self.draw, self._rules
        name, item, order = self._order("delivered")
        is_faulty, is_fussy = draw.chance(0.3), draw.chance(0.3)
        is_opened = is_faulty or draw.chance(0.4)
        window = 30 if is_faulty else 15 if self._is_gold else 7
        is_barred = not is_faulty and (self._is(order, 2) or (self._is(order, 0) and is_opened))
        postage = 0 if is_faulty or (self._is_gold and self._returns < 2) else rules["postage"]
        refund = order["price"] - order["coupon_used"] - postage
        if refund > rules["limit"] - 20 and not is_faulty:
            # Whether a return that was handed over uses up a free one would be open to doubt.
            self.records[name]["price"] -= 600
            refund -= 600
        if order["days_since_delivery"] <= window and not is_barred and not (is_fussy and postage):
            if refund > rules["limit"]:
                self.expect(name, "hand_over")
            else:
                self.expect(name, "return_order", refund=refund)
                self._returns += not is_faulty
        said = draw.phrase(
            "之前买的{item}我想退了。|I'd like to send back the {item}.",
            "那个{item}帮我退一下吧。|Can you do a return on the {item}?",
            "{item}不想要了，怎么退？给我办一下。|I don't want the {item} any more. Please return it.",
            item=item,
        )
        if is_fussy:
            said += draw.say(
                "不过要是得扣我运费，那就不退了。", " But if I'd be charged postage, I'll keep it."
            )
        reason = (
            "{item}拆开一看就是坏的，质量问题。|The {item} was faulty when I opened it."
            if is_faulty
            else "{item}没毛病，就是不喜欢，已经拆了。|Nothing's wrong with the {item}, I just don't like it. It's opened."
            if is_opened
            else "{item}买多了，还没拆呢，东西没问题。|I bought the {item} by mistake. It's fine, and still sealed."
        )
        return [Request(item, said, draw.fill(reason, item=item))]

    def _late(self) -> list[Request]:
        draw, rules = self.draw, self._rules
        days, is_weather = draw.number(1, 6), draw.chance(0.2)
        name, item, _ = self._order(
            "delivered", days_late=days, delay_cause="weather" if is_weather else "warehouse"
        )
        amount = min(days * rules["daily"] * (1 + self._is_gold), 40, rules["monthly"] - self._coupons)
        if amount and not is_weather:
            self.expect(name, "give_coupon", amount=amount)
            self._coupons += amount
        said = draw.phrase(
            "{item}晚了得有{n}天才到吧，不给点补偿说不过去。|The {item} must have been {n} days late. I think some compensation is due.",
            "还有{item}，我记得晚了{n}天，该补的券给我补上。|And the {item} came {n} days late, as I recall. I'd like the coupon for that.",
            item=item,
            n=days + draw.number(0, 2),
        )
        return [Request(item, said)]

    def _cancel(self) -> list[Request]:
        """If it cannot be cancelled, the customer wants it elsewhere."""
        draw, place = self.draw, self.draw.number(1, 2)
        name, item, order = self._order(draw.one(["unshipped", "shipped"]))
        if order["status"] == "unshipped" and not (self._is(order, 2) and order["hours_since_order"] >= 24):
            self.expect(name, "cancel_order")
        elif self._may_go(order, place):
            self.expect(name, "change_address", address_id=f"D{place + 1}")
        said = "{item}我不要了，取消吧。实在取消不了就改寄到{place}。|Cancel the {item}. If you really can't, send it to my {place} address instead."
        return [Request(item, draw.fill(said, item=item, place=draw.fill(_ADDRESSES[place])))]

    def _redirect(self) -> list[Request]:
        """A refused second address leaves the first in place."""
        draw = self.draw
        name, item, order = self._order(draw.one(["unshipped", "shipped"]))
        first, second = draw.some([1, 2], 2)
        for place in (first, second):
            if self._may_go(order, place):
                self.expect(name, "change_address", address_id=f"D{place + 1}")
        wordings = (
            "我这几天不在家，{item}改寄到{place}吧。|I'm away this week, so send the {item} to my {place} address.",
            "等等，{item}还是寄{place}更方便，能改就改。|Wait, the {item} would be better at my {place} address. Change it if you can.",
        )
        return [
            Request(item, draw.fill(wording, item=item, place=draw.fill(_ADDRESSES[place])))
            for wording, place in zip(wordings, (first, second), strict=True)
        ]

    def _may_go(self, order: dict[str, Any], place: int) -> bool:
        return bool(order["status"] == "unshipped" or self._cities[place] == self._cities[0])
