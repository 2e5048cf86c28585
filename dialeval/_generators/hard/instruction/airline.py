"""An airline's booking desk."""

from __future__ import annotations

from typing import Any

from dialeval._generators.draw import Draw
from dialeval._generators.hard.instruction.desk import Request, ServiceDesk
from dialeval._generators.hard.knowledge_density.problem import clauses

_POLICY = (
    "票价和手续费都按每位乘客计。同一订单的乘客必须一起办理，传给工具的金额是全单合计。|Fares and fees are for each passenger. All passengers of a booking move together, and the tools take the booking's total.",
    "退票前必须知道原因。因病退票或航班被取消的，全额退。其他原因：特价舱不能退；经济舱距起飞满48小时的扣票价的10%，不满的扣30%；公务舱一律扣5%。|Before a refund you must know the reason. Illness, or a cancelled flight, gets everything back. Otherwise saver fares get no refund, economy loses 10% from 48 hours before departure and 30% later, and business loses 5%.",
    "改签只能改同一航线、余座够全部乘客的航班。收费＝差价＋手续费；新票价更低时差价不退。手续费：特价舱{saver}元，经济舱{economy}元，公务舱免；金卡会员减半。原航班被取消的，差价和手续费都免。|A change must be to a flight on the same route with seats for everyone. Charge any rise in fare, with nothing back for a fall, plus a fee: ${saver} on saver, ${economy} on economy and none on business, halved for gold members. If the old flight was cancelled, charge nothing.",
    "每位乘客的免费托运件数：特价舱0件，经济舱1件，公务舱2件；订票人是金卡会员的，每位乘客再多1件。免费额全单合用，超出的每件{bag}元。全单总件数不得超过每人3件，超过的整个请求不办。|Free bags for each passenger: 0 on saver, 1 on economy and 2 on business, and 1 more each if the customer is a gold member. They are pooled, and each further bag costs ${bag}. Refuse a request that would bring the booking over 3 bags a passenger.",
    "经旅行社出票的订单，退票和改签都转人工，加行李照常办。|For a booking made through an agency, hand refunds and changes over. Add bags as usual.",
)
_CABINS = ("saver", "economy", "business")


class Desk(ServiceDesk):
    domain = "travel"

    def __init__(self, draw: Draw, count: int) -> None:
        super().__init__(draw, count)
        self._rules = {
            "saver": draw.number(160, 300, 20),
            "economy": draw.number(60, 140, 20),
            "bag": draw.number(90, 180, 10),
        }
        self.policy = clauses(
            draw,
            "你是云翔航空的订座助理，客户已登录。规定如下：|You work at Yunxiang Air's booking desk. The customer is signed in. The policy:",
            _POLICY,
            **self._rules,
        )
        self._is_gold = draw.chance(0.5)
        self._places = draw.some(
            draw.say(
                "昆明 厦门 大连 兰州 海口 桂林 青岛 银川 拉萨 沈阳",
                "Lisbon Oslo Vienna Dublin Naples Prague Riga Porto Zurich Malta",
            ).split(),
            10,
        )
        self.add("U", membership="gold" if self._is_gold else "standard")
        self.lookups = {
            "get_customer": {
                "description": draw.fill("查客户的会员等级|The customer's membership"),
                "prefix": "U",
            },
            "list_bookings": {
                "description": draw.fill("列出客户的全部订单及详情|All the customer's bookings, in detail"),
                "prefix": "B",
            },
            "search_flights": {
                "description": draw.fill(
                    "按目的地城市查同一天可改签的航班|Flights on the same day to a city"
                ),
                "prefix": "YX",
                "arguments": ["to"],
            },
        }
        self.actions = {
            "refund_booking": self.tool(
                "退票|Cancel a booking and refund an amount", "退票|refund", is_final=True, refund="number"
            ),
            "change_flight": self.tool(
                "改签并收费|Move a booking to a flight, for a charge",
                "改签|rebook",
                flight="string",
                charge="number",
            ),
            "add_bags": self.tool(
                "加托运行李；count 是新增的件数|Add bags. The count is of the new ones",
                "加购|add",
                count="integer",
                charge="number",
            ),
            "hand_over": self.tool(
                "把一个订单转给人工专员，对话继续|Hand one booking over to a person. The dialog goes on",
                "转给|escalate",
            ),
        }

    def requests(self) -> list[Request]:
        makers = self.draw.some([self._change] * 4 + [self._refund] * 2 + [self._bags] * 2, self.count)
        requests = [make(*self._booking()) for make in makers]
        self._booking()
        self.shuffle()
        return requests

    def _booking(self) -> tuple[str, dict[str, Any]]:
        draw = self.draw
        fields = {
            "to": self._places.pop(),
            "cabin": draw.one(_CABINS),
            "passengers": draw.number(1, 4),
            "fare_each": draw.number(600, 1800, 20),
            "hours_to_departure": draw.one([30, 47, 48, 50, 96]),
            "bags_checked": draw.number(0, 2),
            "flight_status": "scheduled",
            "sold_by": "agency" if draw.chance(0.15) else "airline",
        }
        return self.add("B", **fields), fields

    def _refund(self, name: str, booking: dict[str, Any]) -> Request:
        draw, is_ill = self.draw, self.draw.chance(0.3)
        percent = {"saver": 0, "economy": 90 if booking["hours_to_departure"] >= 48 else 70, "business": 95}
        refund = (
            booking["fare_each"]
            * booking["passengers"]
            * (100 if is_ill else percent[booking["cabin"]])
            // 100
        )
        if booking["sold_by"] == "agency":
            self.expect(name, "hand_over")
        elif refund:
            self.expect(name, "refund_booking", refund=refund)
        said = draw.phrase(
            "去{to}那趟去不成了，帮我退了吧。|I can't make the {to} trip. Please refund it.",
            "{to}的票给我退掉。|Refund my tickets to {to}, please.",
            to=booking["to"],
        )
        reason = (
            "我生病住院了，{to}实在去不了。|I'm ill in hospital, so {to} is off."
            if is_ill
            else "{to}那边的会取消了，人都好好的。|The meeting in {to} is off. Everyone's well."
        )
        return Request(booking["to"], said, draw.fill(reason, to=booking["to"]))

    def _change(self, name: str, booking: dict[str, Any]) -> Request:
        draw, people = self.draw, booking["passengers"]
        if is_cancelled := draw.chance(0.15):
            self.records[name]["flight_status"] = "cancelled"
        times, rises = sorted(draw.some(range(7 * 60, 21 * 60, 25), 8)), draw.some(range(20, 420, 20), 7)
        flights = []
        for leaves, rise in zip(times, draw.some([*rises, -60], 8), strict=True):
            lands, seats = leaves + draw.number(120, 200, 10), draw.number(1, 6)
            fares = {
                cabin: booking["fare_each"] + rise + 300 * (n - _CABINS.index(booking["cabin"]))
                for n, cabin in enumerate(_CABINS)
            }
            flight = self.add(
                "YX",
                to=booking["to"],
                departs=_clock(leaves),
                arrives=_clock(lands),
                seats_left=seats,
                fare_each={cabin: max(fare, 200) for cabin, fare in fares.items()},
            )
            flights.append((rise, flight, leaves, lands, seats))
        after, before = draw.number(9, 13), draw.number(18, 21)
        fitting = [
            (rise, flight)
            for rise, flight, leaves, lands, seats in flights
            if leaves > 60 * after and lands < 60 * before and seats >= people
        ]
        fee = self._rules.get(booking["cabin"], 0) // (1 + self._is_gold)
        budget = draw.number(200, 500, 50) * people
        is_on_the_hour = any(
            leaves == 60 * after or lands == 60 * before for _, _, leaves, lands, _ in flights
        )
        if is_on_the_hour or not fitting:
            # "After ten" may or may not take in ten o'clock.
            for _, flight, *_ in flights:
                del self.records[flight]
            self.records[name]["flight_status"] = "scheduled"
            return self._change(name, booking)
        rise, flight = min(fitting)
        charge = 0 if is_cancelled else people * (max(rise, 0) + fee)
        if booking["sold_by"] == "agency":
            self.expect(name, "hand_over")
        elif charge <= budget:
            self.expect(name, "change_flight", flight=flight, charge=charge)
        said = draw.fill(
            "去{to}的票改一下，舱位不变，{after}点以后起飞、{before}点以前落地的里头，挑票价最低的。总共要补的钱超过{budget}就不改了。"
            "|Move my {to} booking, same cabin, to the lowest fare that leaves after {after}:00 and lands before {before}:00. If I'd pay more than ${budget} in all, leave it.",
            to=booking["to"],
            after=after,
            before=before,
            budget=budget,
        )
        return Request(booking["to"], said)

    def _bags(self, name: str, booking: dict[str, Any]) -> Request:
        draw, people, had = self.draw, booking["passengers"], booking["bags_checked"]
        free = people * (_CABINS.index(booking["cabin"]) + self._is_gold)
        had = self.records[name]["bags_checked"] = min(had, free)
        total = had + draw.number(1, 2 * people + 1)
        if total <= 3 * people:
            self.expect(name, "add_bags", count=total - had, charge=max(0, total - free) * self._rules["bag"])
        said = draw.fill(
            "去{to}那趟东西有点多，要加托运行李。|I've a lot to take to {to}, so I need more checked bags.",
            to=booking["to"],
        )
        return Request(
            booking["to"],
            said,
            draw.fill(
                "去{to}连已经登记的，一共要托运{n}件。|Counting any already booked, {n} bags in all to {to}.",
                to=booking["to"],
                n=total,
            ),
        )


def _clock(minutes: int) -> str:
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}" + ("+1" if minutes >= 24 * 60 else "")
