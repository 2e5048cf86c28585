"""Seeded surface noise that leaves a case's right answer as it was."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from dialeval._cases.case import Case, Turn
from dialeval._generators.noise.operators import garble
from evalbase.errors import InputError

MAX_VARIANTS = 100
_DRAWS = 1000


def add_noise(cases: Iterable[Case], *, seed: int, variants: int) -> list[Case]:
    """For each case, `variants` different level 1 robustness cases with its checks and its answer.

    A variant depends only on the seed, its number and its own case.
    """
    if not 1 <= variants <= MAX_VARIANTS:
        raise InputError(f"the number of variants must be from 1 to {MAX_VARIANTS}, not {variants}")
    return [variant for case in cases for variant in _variants(case, seed, variants)]


def _variants(case: Case, seed: int, count: int) -> Iterator[Case]:
    protected = set(_protected_terms(case))
    seen = set()
    for number in range(1, count + 1):
        rng = Random(f"noise {seed} {number} {case.case_id}")
        draws = (_variant(case, protected, rng, seed, number) for _ in range(_DRAWS))
        variant = next((drawn for drawn in draws if drawn.prompt not in seen), None)
        if variant is None:
            raise InputError(f"case {case.case_id!r} has room for only {number - 1} different noisy variants")
        seen.add(variant.prompt)
        yield variant


def _variant(case: Case, protected: set[str], rng: Random, seed: int, number: int) -> Case:
    metadata = dict(case.metadata)
    request = metadata.get("request")
    # A table or a world description around the request is not something the user typed.
    if isinstance(request, str) and request.strip() and request in case.prompt:
        before, _, after = case.prompt.rpartition(request)
        noisy = garble(request, rng, protected)
        prompt, metadata["request"] = before + noisy.text + after, noisy.text
    else:
        noisy = garble(case.prompt, rng, protected)
        prompt = noisy.text
    context = tuple(
        turn.model_copy(update={"content": garble(turn.content, rng, protected).text})
        if turn.role == "user"
        else turn
        for turn in case.context
    )
    metadata["noise"] = {
        "base": case.case_id,
        "base_dimension": case.dimension,
        "base_level": case.level,
        "seed": seed,
        "variant": number,
        "operators": list(noisy.operators),
    }
    return case.model_copy(
        update={
            "case_id": f"{case.case_id}-n{seed}.{number}",
            "dimension": "robustness",
            "level": 1,
            "prompt": prompt,
            "context": context,
            "group": case.group or case.case_id,
            "metadata": metadata,
        }
    )


def _protected_terms(case: Case) -> Iterator[str]:
    yield from _strings(case.metadata.get("protect"))
    parts: list[Case | Turn] = [case, *case.context]
    for scored in parts:
        yield from _strings([check.model_dump(exclude={"kind"}) for check in scored.checks])
        yield scored.reference_answer


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list, tuple)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
