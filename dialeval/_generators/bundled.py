"""The bundled sets: the written ambiguity cases, and what the generators give at a fixed seed.

Generating takes several seconds, so the package keeps the result. After changing a generator, renew it:

    python -m dialeval._generators.bundled
"""

from __future__ import annotations

import gzip
from functools import cache
from pathlib import Path

from dialeval._cases.audit import FULL_CELL, HARD_CELL, Audit, audit_lines
from dialeval._cases.case import Case
from dialeval._cases.dimensions import LANGUAGES, LEVELS
from dialeval._cases.files import WRITTEN, CaseLine, case_lines, read_cases
from dialeval._generators.catalog import GENERATED, generate_cases
from dialeval._scorers.checks import CHECKS
from evalbase.files.atomic import replacing

SEED = 1
FILE_NAMES = {"zh": "full_set.jsonl", "en": "full_set_en.jsonl"}
HARD_FILE_NAMES = {"zh": "hard_set.jsonl", "en": "hard_set_en.jsonl"}


@cache
def bundled_set(language: str = "zh") -> tuple[Case, ...]:
    written = read_cases(WRITTEN / f"ambiguity_{language}.jsonl", CHECKS)
    return (*written, *read_cases(stored_file(language), CHECKS))


@cache
def hard_set(language: str = "zh") -> tuple[Case, ...]:
    """Quick to generate, so it is not stored. Its ambiguity cases are only in Chinese."""
    written = read_cases(WRITTEN / "hard_ambiguity_zh.jsonl", CHECKS) if language == "zh" else []
    return (*written, *generate_cases(GENERATED, SEED, HARD_CELL * len(LEVELS), language, tier="hard"))


def stored_file(language: str) -> Path:
    return Path(__file__).with_name("stored") / f"{language}.jsonl.gz"


def generated_bytes(language: str) -> bytes:
    """What the stored file should hold."""
    return b"".join(case_lines(generate_cases(GENERATED, SEED, FULL_CELL * len(LEVELS), language)))


def audit_bundled_set(language: str = "zh") -> Audit:
    """Its findings name the lines of the file that `dialeval init` writes."""
    lines = [CaseLine(line, case) for line, case in enumerate(bundled_set(language), 1)]
    return audit_lines(lines, FILE_NAMES[language])


def _renew() -> None:
    for language in LANGUAGES:
        with replacing(stored_file(language)) as stream:
            stream.write(gzip.compress(generated_bytes(language), mtime=0))


if __name__ == "__main__":
    _renew()
