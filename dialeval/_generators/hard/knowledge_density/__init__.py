"""Invented professional texts whose terms, exceptions, dates and versions interact.

Each family is a module with `problem`, which draws the text and the facts, and `settle`, which applies the text to
them. A case carries the source of `settle`, and the sandbox runs it for the truth.
"""

from __future__ import annotations

import inspect
from typing import Any

from dialeval._generators.draw import Draw
from dialeval._generators.hard.knowledge_density import coupons, dosing, freight, insurance, returns, tax

_FAMILIES = {
    "insurance": insurance,
    "tax": tax,
    "freight": freight,
    "dosing": dosing,
    "returns": returns,
    "coupons": coupons,
}
KINDS = dict.fromkeys((1, 2, 3), tuple(_FAMILIES))


def draft(draw: Draw, kind: str, level: int, setting: int) -> dict[str, Any]:
    family = _FAMILIES[kind]
    while True:
        problem = family.problem(draw, level)
        answer = family.settle(**problem.facts)
        # Nothing, or a figure that stands in the text, could be right by luck.
        if answer > 0 and f"{answer:g}" not in problem.terms + problem.request:
            break
    program = f"from __future__ import annotations\nimport math\n{inspect.getsource(family.settle)}print(settle(**{problem.facts!r}))\n"
    value = draw.fill(problem.unit, n=f"{answer:.2f}".rstrip("0").rstrip("."))
    return {
        "prompt": f"{problem.terms}\n\n{problem.request}",
        "reference_answer": value,
        "checks": [{"kind": "computed_number", "value": value, "tolerance": 0.005, "program": program}],
        "domain": problem.domain,
        "group": f"hard/{kind}/{level}",
        "metadata": {"request": problem.request},
    }
