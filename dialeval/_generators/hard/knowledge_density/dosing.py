"""The leaflet of an invented veterinary drug, and a shelter's animals."""

from __future__ import annotations

import math
from typing import Any

from dialeval._generators.draw import Draw
from dialeval._generators.hard.knowledge_density.problem import Problem, clauses

_CLAUSES = (
    "每片{tablet}毫克。每次剂量：犬{dog}毫克/公斤，猫{cat}毫克/公斤；不满6月龄的减半。|A tablet has {tablet} mg. A dose is {dog} mg/kg for dogs and {cat} mg/kg for cats, and half of that under 6 months of age.",
    "肾功能不全的，每次剂量再减少25%。|With kidney disease the dose is a further 25% lower.",
    "按以上算出的每次剂量不得超过{most}毫克；然后折成片数，向上取整到半片。|The dose so far is limited to {most} mg. It is then turned into tablets, and rounded up to a half tablet.",
    "每日2次；满10岁的每日1次。轻症疗程5天，重症7天。|Give it twice a day, or once from 10 years of age. The course is 5 days for mild cases and 7 for severe ones.",
    "重症的第一次给药片数加倍（可以超过第3条的上限），肾功能不全的不加倍。|In severe cases the very first dose has twice the tablets, even beyond clause 3's limit, but not with kidney disease.",
    "正在用驱虫药的，疗程延长2天；猫不延长，改为每日1次。|If the animal is on a wormer, the course is 2 days longer. A cat's is not, and it is dosed once a day instead.",
    "怀孕的动物禁用。2026版补充：怀孕的犬若为重症，可按轻症的方案用药。|Never use it in pregnancy. Added in the 2026 edition: a pregnant dog with a severe case may be treated as a mild case.",
)


def settle(tablet: int, rates: list[int], most: int, animals: list[dict[str, Any]]) -> float:
    halves = 0
    for animal in animals:
        is_cat, is_severe = animal["cat"], animal["severe"]
        if animal["pregnant"] and (is_cat or not is_severe):
            continue
        is_severe = is_severe and not animal["pregnant"]
        dose = (
            animal["kg"]
            * rates[is_cat]
            * (0.5 if animal["months"] < 6 else 1)
            * (0.75 if animal["kidney"] else 1)
        )
        each = math.ceil(round(2 * min(dose, most) / tablet, 9))
        daily = 1 if animal["months"] >= 120 or (is_cat and animal["wormer"]) else 2
        days = (7 if is_severe else 5) + 2 * (animal["wormer"] and not is_cat)
        halves += each * (daily * days + (is_severe and not animal["kidney"]))
    return halves / 2


def problem(draw: Draw, level: int) -> Problem:
    facts = {
        "tablet": draw.one([20, 25, 40]),
        "rates": (rates := [draw.number(5, 8), draw.number(3, 4)]),
        "most": draw.number(120, 180, 10),
    }
    count = {1: 2, 2: 6, 3: 12}[level]
    names = draw.say(
        "豆豆 大黄 团子 黑米 花卷 旺财 奶糖 虎子 雪球 阿福 芝麻 元宝 可乐 布丁",
        "Bean Rex Mochi Coal Patch Lucky Toffee Tiger Snowy Alfie Pepper Penny Cola Fudge",
    )
    animals = [_animal(draw) for _ in range(count)]
    terms = clauses(
        draw,
        "《瑞康宁片（兽用，虚构）说明书》2026版|Recanin tablets (veterinary, fictional), 2026 edition",
        _CLAUSES,
        **facts,
        dog=rates[0],
        cat=rates[1],
    )
    lines = [
        _told(draw, name, animal)
        for name, animal in zip(draw.some(names.split(), count), animals, strict=True)
    ]
    opening = draw.say(
        "救助站这几只都查出感染了，没提到的情况就是没有：",
        "These all tested positive at the shelter. What I don't mention doesn't apply:",
    )
    request = "\n".join(
        [
            opening,
            *lines,
            draw.say(
                "能用这药的都吃完整个疗程，总共要多少片？",
                "How many tablets in all, for a whole course for each that may take it?",
            ),
        ]
    )
    return Problem(terms, request, facts | {"animals": animals}, "health", "{n}片|{n}")


def _animal(draw: Draw) -> dict[str, Any]:
    is_cat, months = draw.chance(0.4), draw.one([4, 5, 6, 9, 24, 36, 60, 84, 108, 120, 144])
    grams = draw.number(28, 68) if is_cat else draw.number(60, 340, 5)
    return {
        "cat": is_cat,
        "months": months,
        "kg": (grams // 2 if months < 12 else grams) / 10,
        "severe": draw.chance(0.55),
        "kidney": draw.chance(0.3),
        "wormer": draw.chance(0.35),
        "pregnant": 12 < months < 100 and draw.chance(0.3),
    }


def _told(draw: Draw, name: str, animal: dict[str, Any]) -> str:
    months = animal["months"]
    notes = {
        "kidney": "肾功能不全|kidney disease",
        "wormer": "在吃驱虫药|on a wormer",
        "pregnant": "怀着崽|pregnant",
    }
    parts = [
        name + draw.fill("是猫| is a cat" if animal["cat"] else "是狗| is a dog"),
        draw.fill("{n}个月大|{n} months old", n=months)
        if months < 12
        else draw.fill("{n}岁|{n} years old", n=months // 12),
        draw.fill("{n:g}公斤|{n:g} kg", n=animal["kg"]),
        draw.fill("重症|severe" if animal["severe"] else "轻症|mild"),
        *(draw.fill(wording) for key, wording in notes.items() if animal[key]),
    ]
    return draw.say("，", ", ").join(parts)
