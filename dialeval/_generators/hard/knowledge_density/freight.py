"""A courier's tariff in two versions, and a month's parcels."""

from __future__ import annotations

import math
from typing import Any

from dialeval._generators.draw import Draw
from dialeval._generators.hard.knowledge_density.problem import Problem, clauses, day

_CLAUSES = (
    "计费重量取实重与体积重中较大的，再向上取整到0.5公斤。体积重（公斤）＝长×宽×高（厘米）÷6000。|The billed weight is the greater of the actual and the volume weight, rounded up to 0.5 kg. The volume weight in kg is length × width × height in cm ÷ 6000.",
    "基础运费：首重1公斤，省内{near}元、省外{far}元；续重每0.5公斤，省内{near_step}元、省外{far_step}元。|Base charge: the first kg costs ${near} in the state and ${far} outside it. Each further 0.5 kg costs ${near_step} and ${far_step}.",
    "计费重量达到10公斤的，基础运费打八折。月结客户基础运费打九折。两种折扣不叠加，取较优惠的。|From a billed weight of 10 kg the base charge is 20% off. Account customers get 10% off it. Only the better discount applies.",
    "最长边超过60厘米的，每件加收{long}元；寄往乡镇的每件加收{rural}元，但省内且计费重量不足5公斤的免收乡镇费。附加费不打折。|A side over 60 cm adds ${long}. A rural address adds ${rural}, except within the state at a billed weight under 5 kg. Surcharges are never discounted.",
    "保价费为声明价值的0.5%，每件最低3元；易碎品按1%，最低仍是3元。|Insurance costs 0.5% of the declared value, or 1% for fragile goods, and at least $3 a parcel.",
    "调整通知：{change}及以后寄出的，省外件的体积重改按÷5000计算，省内件不变；月结客户的省内件改为八五折。|Notice: for parcels sent on or after {change}, the divisor for parcels leaving the state is 5000. It stays 6000 within it, where account customers now get 15% off.",
)


def settle(
    first: list[int], step: list[int], long: int, rural: int, change: int, parcels: list[dict[str, Any]]
) -> float:
    total = 0.0
    for parcel in parcels:
        is_far, is_new = parcel["far"], parcel["day"] >= change
        volume = math.prod(parcel["sides"]) / (5000 if is_far and is_new else 6000)
        halves = max(2, math.ceil(2 * max(parcel["kg"], volume)))
        share = 0.8 if halves >= 20 else 0.85 if is_new and not is_far else 0.9
        total += share * (first[is_far] + (halves - 2) * step[is_far])
        total += long * (max(parcel["sides"]) > 60) + rural * (parcel["rural"] and (is_far or halves >= 10))
        if parcel["value"]:
            total += max(3, parcel["value"] * (0.01 if parcel["fragile"] else 0.005))
    return round(total, 2)


def problem(draw: Draw, level: int) -> Problem:
    first, step, change = (
        [draw.number(8, 12), draw.number(15, 22)],
        [draw.number(1, 2), draw.number(3, 5)],
        draw.number(70, 300),
    )
    facts = {
        "first": first,
        "step": step,
        "long": draw.number(12, 25),
        "rural": draw.number(4, 9),
        "change": change,
    }
    parcels = [
        {
            "day": change + draw.number(-6, 6),
            "far": draw.chance(0.55),
            "rural": draw.chance(0.4),
            "kg": draw.number(8, 118) / 10,
            "sides": [draw.one([35, 42, 48, 55, 60, 64, 72]), draw.number(22, 40), draw.number(12, 32)],
            "value": draw.number(200, 3000, 100) * draw.chance(0.5),
            "fragile": draw.chance(0.4),
        }
        for _ in range({1: 2, 2: 6, 3: 12}[level])
    ]
    rates = {"near": first[0], "far": first[1], "near_step": step[0], "far_step": step[1]}
    terms = clauses(
        draw,
        "《迅达快递资费说明》|Xunda courier tariff",
        _CLAUSES,
        **facts | rates | {"change": day(draw, change)},
    )
    lines = [
        draw.say(
            "我是月结客户，想对下这几票的账：", "I have an account with you, and I'm checking these parcels:"
        ),
        *(_told(draw, each) for each in parcels),
    ]
    request = "\n".join([*lines, draw.say("一共应该收我多少钱？", "What should the total be?")])
    return Problem(terms, request, facts | {"parcels": parcels}, "customer_service")


def _told(draw: Draw, parcel: dict[str, Any]) -> str:
    fragile, sturdy = (
        ("玻璃杯|glassware", "瓷盘|china plates"),
        ("衣服|clothes", "毛绒玩具|soft toys", "书|books", "被子|quilts"),
    )
    return draw.fill(
        "{day}寄{where}{town}的{goods}，{kg}公斤，箱子{sides}厘米，{insured}。|{day}: {goods} to {town} {where}, {kg} kg, {sides} cm, {insured}.",
        day=day(draw, parcel["day"]),
        where=draw.fill("外省|in another state" if parcel["far"] else "本省|in this state"),
        town=draw.fill("乡镇|a rural address" if parcel["rural"] else "市区|a city"),
        goods=draw.phrase(*(fragile if parcel["fragile"] else sturdy))
        + (draw.say("（易碎）", " (fragile)") if parcel["fragile"] else ""),
        kg=f"{parcel['kg']:g}",
        sides="×".join(map(str, parcel["sides"])),
        insured=draw.fill(
            "保价{n}|insured for ${n}" if parcel["value"] else "没保价|not insured", n=parcel["value"]
        ),
    )
