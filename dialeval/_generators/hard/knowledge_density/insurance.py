"""A medical policy, and a year of claims under it."""

from __future__ import annotations

from typing import Any

from dialeval._generators.draw import Draw
from dialeval._generators.hard.knowledge_density.problem import Problem, clauses, day

_CLAUSES = (
    "本合同自{start}起生效。生效日为第1天，前30天内因疾病就诊的费用不赔，也不抵免赔额；意外伤害没有等待期。|Cover starts on {start}, which is day 1. Illness treated in the first 30 days is not covered and does not count toward the deductible. Accidents have no waiting period.",
    "私立医院的费用不赔、不抵免赔额，但因意外伤害就诊的除外。|Private hospitals are not covered and do not count toward the deductible, except for accidents.",
    "合理费用＝账单总额－其中的自费药－医保已报销的金额。门诊每次的合理费用以{cap}元为限，住院不限。|The eligible cost is the bill, less any unlisted drugs in it, less what public insurance paid. For an outpatient visit it is at most ${cap}. A stay has no such limit.",
    "年度免赔额为{deductible}元，按就诊先后用合理费用抵扣，抵完为止。意外住院不扣免赔额，也不抵免赔额。|The yearly deductible is ${deductible}, used up by eligible costs in the order of treatment. A stay after an accident is neither subject to it nor counts toward it.",
    "扣除免赔额后的部分，经医保结算的赔90%，未经医保结算的赔60%。|Of what is left after the deductible we pay 90% if public insurance settled the bill, and 60% if not.",
    "批单：{change}及以后就诊的，住院自费药的一半计入合理费用，门诊自费药仍不计入；第3条的门诊限额同时提高到{new_cap}元。|Endorsement: for treatment on or after {change}, half of the unlisted drugs of a stay is eligible. Outpatient ones still are not. From then the outpatient limit in clause 3 is ${new_cap}.",
    "门诊赔款全年累计不超过{yearly}元。|Outpatient payments are at most ${yearly} in the year.",
)


def settle(
    start: int, change: int, caps: list[int], deductible: float, yearly: float, claims: list[dict[str, Any]]
) -> float:
    paid = 0.0
    for claim in sorted(claims, key=lambda claim: claim["day"]):
        if not claim["accident"] and (claim["day"] - start < 30 or claim["private"]):
            continue
        is_new = claim["day"] >= change
        cost = claim["bill"] - claim["drugs"] - claim["public"]
        cost = cost + is_new * claim["drugs"] / 2 if claim["stay"] else min(cost, caps[is_new])
        if not (claim["stay"] and claim["accident"]):
            used = min(cost, deductible)
            cost, deductible = cost - used, deductible - used
        payment = cost * (0.9 if claim["public"] else 0.6)
        if not claim["stay"]:
            payment = min(payment, yearly)
            yearly -= payment
        paid += payment
    return round(paid, 2)


def problem(draw: Draw, level: int) -> Problem:
    start, change, cap = draw.number(5, 50), draw.number(150, 220), draw.number(500, 900, 100)
    count = {1: 3, 2: 7, 3: 13}[level]
    days = [
        start + draw.one([24, 29, 30, 31]),
        change + draw.one([-1, 0]),
        *draw.some(range(start + 35, 350, 3), count),
    ]
    claims = [_claim(draw, number) for number in draw.some(list(dict.fromkeys(days))[:count], count)]
    facts = {
        "start": start,
        "change": change,
        "caps": [cap, cap + 400],
        "deductible": draw.number(1500, 2000 * level + 1000, 500),
        "yearly": draw.number(900, 1800, 100),
    }
    dates = {"start": day(draw, start), "change": day(draw, change)}
    terms = clauses(
        draw,
        "《安和医疗险条款（节选）》|Anhe medical policy (extract)",
        _CLAUSES,
        **facts | dates,
        cap=cap,
        new_cap=cap + 400,
    )
    lines = [
        draw.say(
            "单据我翻出来了，没按顺序，都是今年的：", "I dug out this year's bills, in no particular order:"
        ),
        *(_told(draw, claim) for claim in claims),
    ]
    request = "\n".join(
        [
            *lines,
            draw.say("这些加一起你们总共能赔我多少？", "How much will you pay me for all of these together?"),
        ]
    )
    return Problem(terms, request, facts | {"claims": claims}, "customer_service")


def _claim(draw: Draw, number: int) -> dict[str, Any]:
    is_stay = draw.chance(0.45)
    bill = draw.number(3200, 14000, 20) if is_stay else draw.number(460, 2300, 10)
    drugs, public = (
        10 * int(bill * draw.number(low, high) / 1000) * draw.chance(0.7) for low, high in ((5, 20), (20, 45))
    )
    is_private = draw.chance(0.25)
    return {
        "day": number,
        "stay": is_stay,
        "accident": draw.chance(0.35),
        "private": is_private,
        "bill": bill,
        "drugs": drugs,
        "public": public,
    }


def _told(draw: Draw, claim: dict[str, Any]) -> str:
    accidents = (
        "骑车摔伤|came off my bike",
        "被开水烫伤|scalded my arm",
        "下楼踩空骨折|broke a bone on the stairs",
        "被狗咬了|was bitten by a dog",
    )
    illnesses = (
        "肺炎|had pneumonia",
        "胃溃疡|had an ulcer",
        "肾结石|had kidney stones",
        "带状疱疹|had shingles",
        "胆囊炎|had gallstones",
    )
    return draw.fill(
        "{day}{cause}，在{place}{how}，一共花了{bill}{drugs}，{public}。|{day}: {cause}, {how} at {place}, ${bill} in all{drugs}, {public}.",
        day=day(draw, claim["day"]),
        cause=draw.phrase(*(accidents if claim["accident"] else illnesses)),
        place=draw.fill("私立医院|a private hospital" if claim["private"] else "公立医院|a public hospital"),
        how=draw.fill("住的院|stayed in" if claim["stay"] else "看的门诊|outpatient"),
        bill=claim["bill"],
        drugs=draw.fill("，里头有{n}是自费药|, ${n} of it unlisted drugs", n=claim["drugs"])
        if claim["drugs"]
        else "",
        public=draw.fill(
            "医保报了{n}|public insurance paid ${n}" if claim["public"] else "没走医保|no public insurance",
            n=claim["public"],
        ),
    )
