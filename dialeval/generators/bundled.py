"""The bundled sets: the written ambiguity cases, and what the generators give at a fixed seed."""

from __future__ import annotations

from functools import cache

from dialeval.cases.audit import FULL_CELL, Audit, audit_lines
from dialeval.cases.case import Case
from dialeval.cases.dimensions import LEVELS
from dialeval.cases.files import WRITTEN, CaseLine, read_cases
from dialeval.generators.catalog import GENERATED, generate_cases
from dialeval.scorers.checks import CHECKS

SEED = 1
FILE_NAMES = {"zh": "full_set.jsonl", "en": "full_set_en.jsonl"}


@cache
def bundled_set(language: str = "zh") -> tuple[Case, ...]:
    written = read_cases(WRITTEN / f"ambiguity_{language}.jsonl", CHECKS)
    return (*written, *generate_cases(GENERATED, SEED, FULL_CELL * len(LEVELS), language))


def audit_bundled_set(language: str = "zh") -> Audit:
    """Its findings name the lines of the file that `dialeval init` writes."""
    lines = [CaseLine(line, case) for line, case in enumerate(bundled_set(language), 1)]
    return audit_lines(lines, FILE_NAMES[language])
