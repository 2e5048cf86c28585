"""The hard tier. Each dimension is a module with `KINDS` by level, and `draft`, which makes one case's fields."""

from __future__ import annotations

from random import Random

from dialeval._cases.case import Case
from dialeval._cases.dimensions import LEVELS, Language
from dialeval._generators.draw import Draw
from dialeval._generators.hard import context, instruction, knowledge_density, robustness
from dialeval._scorers.checks import CHECKS

_DIMENSIONS = {
    "context": context,
    "knowledge_density": knowledge_density,
    "instruction": instruction,
    "robustness": robustness,
}


def generate(dimension: str, seed: int, count: int, language: Language) -> list[Case]:
    maker, cases = _DIMENSIONS[dimension], []
    for index in range(count):
        turn, level = divmod(index, len(LEVELS))
        kinds = maker.KINDS[LEVELS[level]]
        # `setting` counts the rounds of the kinds, so that each kind meets each theme.
        setting, kind = divmod(turn, len(kinds))
        draw = Draw(language, Random(f"hard {dimension} {seed} {language} {index}"))
        fields = maker.draft(draw, kinds[kind], LEVELS[level], setting + kind)
        notes = {
            "source": "generated",
            "tier": "hard",
            "language": language,
            "seed": seed,
            "kind": kinds[kind],
        }
        fields |= {
            "case_id": f"hard-{dimension}-{language}-s{seed}-{index + 1:04}",
            "dimension": dimension,
            "level": LEVELS[level],
            "metadata": notes | fields.get("metadata", {}),
        }
        cases.append(Case.model_validate(fields, context={"check_kinds": CHECKS}))
    return cases
