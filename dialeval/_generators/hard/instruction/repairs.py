"""A repair firm's diary. Each new job may take a slot that an earlier one holds, so the whole week must be rethought."""

from __future__ import annotations

from typing import Any

from dialeval._generators.draw import Draw
from dialeval._generators.hard.instruction.desk import Request, ServiceDesk
from dialeval._generators.hard.knowledge_density.problem import clauses

_POLICY = (
    "客户是长租公寓的管家，报修的工单都已建好，需要你排进空档。一个空档只能排一单；客户没提到的工单不要动。|The customer manages rented flats. Their tickets exist already, and you book them into slots. A slot takes one ticket. Leave tickets that the customer does not mention.",
    "师傅必须会该工单的工种，空档的时长不能短于工单的工时，而且那天得有人在家。哪天没人只有客户知道，排之前要问。|The fitter must have the ticket's trade, the slot must be at least as long as the job, and someone must be in that day. Only the customer knows when nobody is, so ask before you book.",
    "费用＝师傅的时薪×工单的工时；师傅和房子不在同一个区的，加{travel}元；周末的空档再加{weekend}元。|A job costs the fitter's hourly rate times its hours, plus ${travel} if the fitter is from another district, plus ${weekend} at the weekend.",
    "已排的工单可以免费改排，再调用一次即可。合同承诺：本次对话里报的工单全部排上，且总费用最低。|A booked ticket can be moved at no charge, by booking it again. The contract promises that every ticket in this dialog gets a slot, at the lowest total cost.",
)
_TRADES = {
    "plumbing": (
        "马桶堵了|the toilet is blocked",
        "水管漏水|a pipe is leaking",
        "热水器不出水|the boiler has no water",
    ),
    "electrical": (
        "总跳闸|the fuse keeps tripping",
        "插座没电|the sockets are dead",
        "顶灯不亮|the ceiling light is out",
    ),
    "joinery": (
        "门关不上|the door won't shut",
        "柜门掉了|a cupboard door fell off",
        "地板翘了|the floor has lifted",
    ),
}
_DAYS = ("周三|Wednesday", "周四|Thursday", "周五|Friday", "周六|Saturday", "周日|Sunday")
_WEEKEND = 3
_NEVER = 10**6
_JOBS = {2: 3, 4: 7, 7: 12}


class Desk(ServiceDesk):
    domain = "housing"

    def __init__(self, draw: Draw, count: int) -> None:
        super().__init__(draw, count)
        self._rules = {"travel": draw.number(25, 55, 5), "weekend": draw.number(20, 60, 10)}
        self.policy = clauses(
            draw,
            "你是安居维修的派单员。规定如下：|You book visits for Anju Repairs. The policy:",
            _POLICY,
            **self._rules,
        )
        self.lookups = {
            "list_tickets": {
                "description": draw.fill("列出客户的全部工单|All the customer's tickets"),
                "prefix": "T",
            },
            "list_slots": {
                "description": draw.fill(
                    "列出本周全部空档，含本次对话已排的|All of this week's slots, including any booked in this dialog"
                ),
                "prefix": "S",
            },
        }
        self.actions = {
            "book_visit": self.tool(
                "把工单排进或改排到一个空档|Book or move a ticket into a slot", "预约|book", slot="string"
            )
        }

    def requests(self) -> list[Request]:
        draw, count = self.draw, _JOBS[self.count]
        while True:
            jobs, slots = [self._job() for _ in range(count)], self._slots(count + 2)
            costs = [[self._cost(job, slot) for slot in slots] for job in jobs]
            plan = _cheapest(costs)
            # Booking each job at its own best price must not be enough.
            if plan and any(
                row[place] != min(filter(None, row)) for row, place in zip(costs, plan, strict=True)
            ):
                break
        names = [self.add("S", **slot | {"day": draw.fill(_DAYS[slot["day"]])}) for slot in slots]
        flats, told = (
            draw.some([f"{floor}0{door}" for floor in range(2, 19) for door in (1, 2, 3)], count + 1),
            [],
        )
        for job, flat, place in zip(jobs, flats, plan, strict=False):
            fault = draw.phrase(*_TRADES[job["trade"]])
            ticket = self.add(
                "T", flat=flat, fault=fault, trade=job["trade"], hours=job["hours"], district=job["district"]
            )
            self.expect(ticket, "book_visit", slot=names[place])
            away = draw.fill(
                "{flat}是{day}没人|nobody is in {flat} on {day}", flat=flat, day=draw.fill(_DAYS[job["away"]])
            )
            told.append((flat, draw.fill("{flat}{fault}|in {flat} {fault}", flat=flat, fault=fault), away))
        self.add(
            "T",
            flat=flats[-1],
            fault=draw.phrase(*_TRADES["joinery"]),
            trade="joinery",
            hours=1,
            district="east",
        )
        self.shuffle()
        turns = min(self.count, 3)
        return [self._request(told[turn::turns], is_first=not turn) for turn in range(turns)]

    def _request(self, told: list[tuple[str, str, str]], *, is_first: bool) -> Request:
        flats, faults, away = (self.draw.say("，", ", ").join(parts) for parts in zip(*told, strict=True))
        said = (
            "这周给安排下师傅：{faults}。|Can you get people out this week? We have: {faults}."
            if is_first
            else "又有租客找我了：{faults}。也给排上。|More tenants have been in touch: {faults}. Book those too."
        )
        return Request(
            flats,
            self.draw.fill(said, faults=faults),
            self.draw.fill(
                "问过了，{away}，其他日子都有人。|I asked: {away}. Other days are fine.", away=away
            ),
        )

    def _job(self) -> dict[str, Any]:
        draw = self.draw
        return {
            "trade": draw.one(list(_TRADES)),
            "hours": draw.number(1, 4),
            "district": draw.one(["east", "west", "north"]),
            "away": draw.number(0, 4),
        }

    def _slots(self, count: int) -> list[dict[str, Any]]:
        draw = self.draw
        names = draw.some(
            draw.say(
                "王师傅 李师傅 赵师傅 孙师傅 周师傅 吴师傅 郑师傅 冯师傅",
                "Amir Beth Carl Dina Evan Fay Gus Hana",
            ).split(),
            7,
        )
        fitters = [
            {
                "fitter": name,
                "trades": sorted(draw.some(list(_TRADES), draw.number(2, 3))),
                "hourly_rate": rate,
                "district": draw.one(["east", "west", "north"]),
            }
            for name, rate in zip(names, draw.some(range(62, 128), 7), strict=True)
        ]
        diary = [(fitter, day) for fitter in fitters for day in range(len(_DAYS))]
        return [
            fitter | {"day": day, "hours": draw.one([2, 3, 4, 4])} for fitter, day in draw.some(diary, count)
        ]

    def _cost(self, job: dict[str, Any], slot: dict[str, Any]) -> int | None:
        if job["trade"] not in slot["trades"] or job["hours"] > slot["hours"] or job["away"] == slot["day"]:
            return None
        extras = self._rules["travel"] * (job["district"] != slot["district"]) + self._rules["weekend"] * (
            slot["day"] >= _WEEKEND
        )
        return int(slot["hourly_rate"] * job["hours"] + extras)


def _cheapest(costs: list[list[int | None]]) -> tuple[int, ...]:
    """Each job's slot in the cheapest plan. Empty if there is no plan, or if two are as cheap."""
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    def solved(table: Any) -> tuple[int, tuple[int, ...]]:
        jobs, slots = linear_sum_assignment(table)
        return int(table[jobs, slots].sum()), tuple(map(int, slots))

    table = np.array([[_NEVER if cost is None else cost for cost in row] for row in costs])
    least, plan = solved(table)
    # Any other plan differs in some job's slot.
    for job, slot in enumerate(plan):
        without = table.copy()
        without[job, slot] = _NEVER
        if least >= _NEVER or solved(without)[0] == least:
            return ()
    return plan
