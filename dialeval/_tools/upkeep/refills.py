"""New generated cases in the place of retired ones."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from dialeval._cases.case import Case
from dialeval._cases.dimensions import LANGUAGES, has_chinese
from dialeval._cases.identity import families, wording, wording_of
from dialeval._generators.catalog import GENERATED, MAX_COUNT, generate_cases

_LEAST_DRAWN = 150
_MOST_SEEDS = 10


def refills(retiring: Sequence[Case], known: Sequence[Case]) -> dict[str, Case]:
    """A new case for each retiring id that a generator can replace. None repeats one of the `known` cases."""
    taken = {mark for case in known for mark in _marks(case)}
    seeds = (case.metadata.get("seed") for case in known)
    # Seed 1 gives the bundled set.
    first_seed = 1 + max([1, *(seed for seed in seeds if type(seed) is int)])
    wanted = defaultdict(list)
    for case in retiring:
        if case.dimension in GENERATED:
            wanted[case.dimension, _language(case), "hard" if case.is_hard else "standard"].append(case)
    found: dict[str, Case] = {}
    for (dimension, language, tier), cases in wanted.items():
        for seed in range(first_seed, first_seed + _MOST_SEEDS):
            if not (waiting := [case for case in cases if case.case_id not in found]):
                break
            count = min(MAX_COUNT, max(_LEAST_DRAWN, 9 * len(waiting)))
            drawn = generate_cases([dimension], seed, count, language, tier=tier)
            found |= _matched(waiting, families(drawn), taken)
    return found


def _matched(waiting: Sequence[Case], drawn: Sequence[list[Case]], taken: set[str]) -> dict[str, Case]:
    """A family of variants is replaced by a family. Adds what it uses to `taken`."""
    pool = [(family, {mark for case in family for mark in _marks(case)}) for family in drawn]
    found: dict[str, Case] = {}
    for family in families(waiting):
        while family:
            old = family[0]
            free = [entry for entry in pool if entry[0][0].level == old.level and taken.isdisjoint(entry[1])]
            if not free:
                break
            new, marks = max(free, key=lambda entry: _likeness(old, entry[0][0]))
            taken |= marks
            alike = [case for case in family if case.level == old.level]
            found.update(zip((case.case_id for case in alike), new, strict=False))
            family = [case for case in family if case.case_id not in found]
    return found


def _likeness(old: Case, new: Case) -> tuple[bool, ...]:
    """The kind keeps push-back beside its control, and the constraints keep the heat map filled."""
    same = (old.metadata.get(key) == new.metadata.get(key) for key in ("kind", "constraints"))
    return (*same, old.domain == new.domain, old.metadata.get("pattern") == new.metadata.get("pattern"))


def _marks(case: Case) -> Iterator[str]:
    yield f"id {case.case_id}"
    yield wording(case)
    # The same question under other noise is no new case.
    if isinstance(clean := case.metadata.get("clean"), str):
        yield wording_of([str(case.metadata.get("kind")), clean])


def _language(case: Case) -> str:
    stated = case.metadata.get("language")
    return str(stated) if stated in LANGUAGES else "zh" if has_chinese(case.prompt) else "en"
