"""The generators by dimension. Each is the package of that name, and is imported only when it is used."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from dialeval._cases.case import Case
from dialeval._cases.dimensions import parse_dimension
from dialeval._cases.selection import parse_flag
from dialeval._records.validation import fold, hint
from evalbase.errors import InputError

GENERATED = ("context", "knowledge_density", "instruction", "robustness")
LANGUAGES = ("zh", "en")
MAX_COUNT = 10_000


def generate_cases(
    dimensions: Sequence[str],
    seed: int,
    count: int,
    language: str,
    *,
    scenarios: Sequence[Path] = (),
    worlds: Sequence[Path] = (),
    wordings: Sequence[Path] = (),
) -> list[Case]:
    """`count` cases of each of the dimensions, or of every generated one if none is named."""
    chosen = parse_flag("--dimension", _generated_dimension, dimensions) or set(GENERATED)
    if fold(language) not in LANGUAGES:
        raise InputError(f"--language cannot be {language!r}{hint(language, LANGUAGES)}")
    if not 1 <= count <= MAX_COUNT:
        raise InputError(f"--count must be from 1 to {MAX_COUNT:,}, not {count}")
    keywords = {}
    for flag, name, paths in (
        ("--scenarios", "context", scenarios),
        ("--worlds", "instruction", worlds),
        ("--wordings", "robustness", wordings),
    ):
        if paths and name not in chosen:
            raise InputError(f"{flag} adds to the dimension {name}, which --dimension leaves out")
        if paths:
            keywords[name] = {"extra": [path.expanduser() for path in paths]}
    cases: list[Case] = []
    for name in GENERATED:
        if name in chosen:
            generator = import_module(f"{__package__}.{name}")
            cases += generator.generate(seed, count, fold(language), **keywords.get(name, {}))
    return cases


def _generated_dimension(typed: str) -> str:
    dimension = parse_dimension(typed)
    if dimension not in GENERATED:
        raise ValueError(
            f"cannot be {dimension}, whose cases are written one by one; `dialeval init` copies them"
        )
    return dimension
