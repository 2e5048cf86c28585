"""Narrows a set of cases."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

from dialeval._cases.case import Case
from dialeval._cases.dimensions import parse_dimension, parse_level
from evalbase.config.validation import hint
from evalbase.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which cases to run. An empty filter keeps everything."""

    dimensions: Sequence[str] = ()
    levels: Sequence[int | str] = ()
    domains: Sequence[str] = ()
    limit: int | None = None
    categories: Sequence[str] = ()


def select(cases: Sequence[Case], selection: Selection | None) -> list[Case]:
    selection = selection or Selection()

    def parse_label(field: str, typed: str) -> str:
        known = sorted({getattr(case, field).casefold() for case in cases} - {""})
        if typed.strip().casefold() not in known:
            choices = hint(typed, known) if known else f": no case has a {field}"
            raise ValueError(f"cannot be {typed!r}{choices}")
        return typed.strip().casefold()

    dimensions = parse_flag("--dimension", parse_dimension, selection.dimensions)
    levels = parse_flag("--level", parse_level, selection.levels)
    domains = parse_flag("--domain", partial(parse_label, "domain"), selection.domains)
    categories = parse_flag("--category", partial(parse_label, "category"), selection.categories)
    kept = [
        case
        for case in cases
        if (not dimensions or case.dimension in dimensions)
        and (not levels or case.level in levels)
        and (not domains or case.domain.casefold() in domains)
        and (not categories or case.category.casefold() in categories)
    ]
    if not kept:
        raise InputError(f"the filters leave none of the {len(cases)} cases")
    if selection.limit is not None and selection.limit < 1:
        raise InputError("--limit must be at least 1")
    return kept if selection.limit is None else _spread(kept, selection.limit)


def parse_flag(flag: str, parse: Callable[[str], object], typed: Sequence[int | str]) -> set[object]:
    """The values of a flag that may be repeated, and may hold a comma-separated list."""
    try:
        return {parse(word) for item in typed for word in str(item).split(",")}
    except ValueError as error:
        raise InputError(f"{flag} {error}") from None


def _spread(cases: Sequence[Case], limit: int) -> list[Case]:
    """Take from every dimension and level in turn, since the head of a file is usually all of one kind."""
    cells: dict[tuple[int, str, str], list[Case]] = defaultdict(list)
    for case in sorted(cases, key=lambda case: hashlib.sha256(case.case_id.encode()).digest()):
        cells[case.level, case.dimension, case.category].append(case)
    rounds = zip_longest(*(cells[cell] for cell in sorted(cells)))
    chosen = set([case.case_id for dealt in rounds for case in dealt if case][:limit])
    return [case for case in cases if case.case_id in chosen]
