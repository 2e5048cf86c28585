"""Questions with 2 to 6 constraints over random tables, each with a program that answers it."""

from __future__ import annotations

from random import Random

from dialeval._cases.case import Case
from dialeval._cases.dimensions import Language
from dialeval._generators.knowledge_density.drawing import draw
from dialeval._generators.knowledge_density.program import reference_program
from dialeval._generators.knowledge_density.query import Ask
from dialeval._generators.knowledge_density.themes import Theme, Words, library
from dialeval._generators.knowledge_density.wording import Wording
from dialeval._scorers.checks.base import Check
from dialeval._scorers.checks.knowledge.answers import ComputedNumber, NameSet, Ranking

_DEPTHS = (1, 2, 3)
_CONSTRAINTS = (2, 3, 4, 5, 6)
_CRITERIA: dict[str, Words] = {
    "set": Words(
        "名单与参考答案一致，不多不少，顺序不限", "Names exactly those of the reference, in any order"
    ),
    "ranking": Words("名单和顺序都与参考答案一致", "Names exactly those of the reference, in its order"),
    "number": Words("最终给出的数值与参考答案一致", "The final number equals the reference"),
}


def generate(seed: int, count: int, language: Language) -> list[Case]:
    """Every 15 cases cover the matrix of constraints by depth, and every level visits each theme in turn."""
    themes = library().themes
    cases = []
    for index in range(count):
        lap, place = divmod(index, len(_DEPTHS))
        depth, constraints = _DEPTHS[place], _CONSTRAINTS[lap % len(_CONSTRAINTS)]
        theme = themes[(lap + place * 4 if lap else 0) % len(themes)]
        cases.append(_case(seed, index, theme, depth, constraints, language))
    return cases


def _case(seed: int, index: int, theme: Theme, depth: int, constraints: int, language: Language) -> Case:
    rng = Random(f"knowledge_density {seed} {index} {language}")
    ask = _draw_ask(rng, depth, constraints)
    query, records = draw(rng, theme, depth, constraints, ask)
    stems = [each.said(language) for each in rng.sample(library().names[theme.rows.names], len(records))]
    names = [theme.rows.pattern.said(language).format(stem) for stem in stems]
    wording = Wording(theme, query, records, names, language)
    request, answer = wording.request(rng), query.answer(records)
    program = reference_program(query, records, names, wording.categories, wording.links)
    check: Check
    if isinstance(answer, list):
        check = (Ranking if ask == "ranking" else NameSet)(
            value=tuple(names[row] for row in answer),
            candidates=tuple(tuple(dict.fromkeys(pair)) for pair in zip(names, stems, strict=True)),
            program=program,
            covers_criteria=True,
        )
    else:
        counted = tuple(stems[row] for row in query.rows(records) if ask == "count")
        check = ComputedNumber(value=str(answer), counted=counted, program=program, covers_criteria=True)
    return Case(
        case_id=f"knowledge_density-{language}-s{seed}-{index + 1:04d}",
        dimension="knowledge_density",
        level=depth,
        prompt=f"{wording.tables()}\n\n{request}",
        reference_answer=wording.reference_answer(),
        eval_criteria=_CRITERIA.get(ask, _CRITERIA["number"]).said(language),
        checks=(check,),
        domain=theme.domain,
        group=f"{theme.id}-{ask}",
        metadata={
            "source": "generated",
            "language": language,
            "seed": seed,
            "theme": theme.id,
            "depth": depth,
            "constraints": constraints,
            "constraint_kinds": [kind for kind, _ in query.relaxed()],
            "ask": ask,
            "request": request,
        },
    )


def _draw_ask(rng: Random, depth: int, constraints: int) -> Ask:
    if depth == 1 and constraints == 6:
        return "ranking"  # A look-up has five columns to test, so the sixth constraint is the order.
    number: Ask = "lookup" if depth == 1 else "total"
    asks: list[Ask] = ["set", "set", "ranking", "ranking", "count", number, number]
    if depth == 1 and constraints == 5:
        asks = [each for each in asks if each != "lookup"]  # It would test the very figure that it asks for.
    return rng.choice(asks)
