"""The withholding rules of an invented tax district, and a year's pay slips."""

from __future__ import annotations

import math

from dialeval._generators.draw import Draw
from dialeval._generators.hard.knowledge_density.problem import Problem, clauses, month

_CLAUSES = (
    "每月应税收入＝工资＋奖金＋应税加班费＋应税餐补。餐补每月{meals}元以内免税，超出部分应税；加班费只有一半应税。|A month's taxable pay is salary, bonus, taxable overtime and taxable meal allowance. The allowance is free up to ${meals} a month. Only half of overtime is taxable.",
    "每月扣除：基本扣除{basic}元；社保按当月工资（不含其他收入）的10%，最多{social}元。|Monthly deductions: a basic ${basic}, and social insurance at 10% of that month's salary alone, up to ${social}.",
    "房租每月扣{rent}元，房贷每月扣{loan}元。房贷从开始还贷的次月起扣，房租从同一个月起不再扣。|Rent gives a deduction of ${rent} a month and a mortgage ${loan}. The mortgage counts from the month after repayments begin, and from then rent does not.",
    "捐款在当月扣除，最多不超过当月应税收入的5%，超出部分不结转。|Donations are deducted in their month, up to 5% of that month's taxable pay. The rest is lost.",
    "当月应纳税所得＝应税收入－各项扣除，不足零按零算。其中不超过3000元的部分税率3%，3000至9000元的部分10%，超过9000元的部分20%。|The month's base is taxable pay less deductions, and never below zero. Its first $3000 is taxed at 3%, the part up to $9000 at 10%, and the rest at 20%.",
    "修订：自{change}起，基本扣除提高{rise}元，加班费改为全额应税。|Amendment: from {change} the basic deduction is ${rise} higher, and overtime is taxable in full.",
    "每月税额四舍五入到元，各月单独计算，不做汇算。|Each month's tax is rounded to the nearest dollar, halves up. Months stand alone, with no year-end adjustment.",
)


def settle(rules: dict[str, int], mortgage: int, slips: list[dict[str, int]]) -> float:
    total = 0
    for slip in slips:
        is_new = slip["month"] >= rules["change"]
        pay = (
            slip["salary"]
            + slip["bonus"]
            + slip["overtime"] // (1 if is_new else 2)
            + max(0, slip["meals"] - rules["meals"])
        )
        housing = rules["loan"] if slip["month"] > mortgage else rules["rent"]
        fixed = rules["basic"] + is_new * rules["rise"] + housing + min(slip["salary"] // 10, rules["social"])
        base = max(0, pay - fixed - min(slip["gift"], pay / 20))
        cents = 3 * min(base, 3000) + 10 * max(0, min(base, 9000) - 3000) + 20 * max(0, base - 9000)
        total += math.floor((cents + 50) / 100)
    return total


def problem(draw: Draw, level: int) -> Problem:
    count = {1: 2, 2: 6, 3: 12}[level]
    first = draw.number(1, 13 - count)
    change, mortgage, raised = (draw.number(first + 1, first + count - 1) for _ in range(3))
    rules = {
        "meals": draw.number(300, 600, 100),
        "basic": draw.number(4000, 5500, 500),
        "social": draw.number(1200, 1500, 100),
        "rent": draw.number(1100, 1600, 100),
        "loan": draw.number(700, 1000, 100),
        "rise": draw.number(400, 900, 100),
        "change": change,
    }
    salary, rise = draw.number(10500, 14500, 100), draw.number(900, 2600, 100)
    slips = [
        {
            "month": number,
            "salary": salary + rise * (number >= raised),
            "bonus": draw.number(1000, 9000, 100) * draw.chance(0.35),
            "overtime": draw.number(300, 2600, 20) * draw.chance(0.65),
            "meals": draw.number(260, 880, 20),
            "gift": draw.number(200, 1500, 100) * draw.chance(0.3),
        }
        for number in range(first, first + count)
    ]
    terms = clauses(
        draw,
        "《临海自贸区薪金税办法》（虚构）|Linhai district pay tax rules (fictional)",
        _CLAUSES,
        **rules | {"change": month(draw, change)},
    )
    opening = draw.fill(
        "我月薪本来{salary}，{raised}起涨了{rise}。一直租房住，{mortgage}开始还房贷。别的收入和捐款是这样：|My salary was ${salary} a month, and rose by ${rise} from {raised}. I've been renting, and began repaying a mortgage in {mortgage}. The rest:",
        salary=salary,
        rise=rise,
        raised=month(draw, raised),
        mortgage=month(draw, mortgage),
    )
    request = "\n".join(
        [
            opening,
            *(_told(draw, slip) for slip in slips),
            draw.say("这几个月我总共该交多少税？", "How much tax do I owe for these months in all?"),
        ]
    )
    return Problem(terms, request, {"rules": rules, "mortgage": mortgage, "slips": slips}, "finance")


def _told(draw: Draw, slip: dict[str, int]) -> str:
    wordings = {
        "meals": "餐补{n}|meal allowance ${n}",
        "overtime": "加班费{n}|overtime ${n}",
        "bonus": "发了{n}奖金|a ${n} bonus",
        "gift": "捐了{n}|donated ${n}",
    }
    parts = [draw.fill(wording, n=slip[name]) for name, wording in wordings.items() if slip[name]]
    return month(draw, slip["month"]) + draw.say("", ": ") + draw.say("，", ", ").join(parts)
