"""The generators by dimension. Each is the package of that name, and is imported only when it is used."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path

from dialeval._cases.case import Case
from dialeval._cases.dimensions import LANGUAGES, parse_dimension
from dialeval._cases.files import check_new, scan_cases, write_cases
from dialeval._cases.selection import parse_flag
from dialeval._scorers.checks import CHECKS
from evalbase.config.validation import fold, hint
from evalbase.errors import InputError

GENERATED = ("context", "knowledge_density", "instruction", "robustness")
TIERS = ("standard", "hard")
MAX_COUNT = 10_000


def generate_cases(
    dimensions: Sequence[str],
    seed: int,
    count: int,
    language: str,
    *,
    tier: str = "standard",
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
    if fold(tier) not in TIERS:
        raise InputError(f"--tier cannot be {tier!r}{hint(tier, TIERS)}")
    if fold(tier) == "hard":
        if scenarios or worlds or wordings:
            raise InputError("--scenarios, --worlds and --wordings add to the standard tier only")
        from dialeval._generators import hard

        return [
            case
            for name in GENERATED
            if name in chosen
            for case in hard.generate(name, seed, count, fold(language))
        ]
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


def save_generated(path: Path, cases: Sequence[Case], sources: Iterable[Path]) -> None:
    """Replaces a file only if a seed could give its cases again."""
    if path.exists() and any(path.samefile(source.expanduser()) for source in sources):
        raise InputError("is an input too, and would be lost; give --output another file", path)
    write_cases(path if path.is_file() and _is_all_generated(path) else check_new(path), cases)


def _is_all_generated(path: Path) -> bool:
    lines, faults, _ = scan_cases(path, CHECKS)
    return not faults and all(
        line.case.metadata.get("source") == "generated" or "noise" in line.case.metadata for line in lines
    )
