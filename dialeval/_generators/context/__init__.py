"""Context cases: `scenario` reads the scripts, `tree` expands and walks them, and each walk becomes a case."""

from __future__ import annotations

import random
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import get_args

from dialeval._cases.case import Case, Turn
from dialeval._cases.dimensions import LEVELS, Language
from dialeval._generators.context.scenario import Kind, Scenario, read_scenarios
from dialeval._generators.context.tree import Expected, Utterance, expand
from dialeval._scorers.checks.slots import Slot
from evalbase.errors import InputError

_TRIES = 200
_CRITERIA = {
    "zh": {
        "answer": "根据前文明确答出{}。",
        "outdated": "{}已被用户改掉，不能当作答案。",
        "later": "{}是后来才说的，不能当作答案。",
        "elsewhere": "{}说的是别的人或事。",
    },
    "en": {
        "answer": "Commits to {}, from the earlier turns. ",
        "outdated": "The user has dropped {}. ",
        "later": "The user brought up {} only later. ",
        "elsewhere": "The user said {} of someone or something else. ",
    },
}


def generate(seed: int, count: int, language: Language, extra: Sequence[Path] = ()) -> list[Case]:
    """`count` cases, each scenario in turn at each level. `extra` names the user's own scenario files."""
    rng = random.Random(f"context {seed} {language}")
    scenarios = read_scenarios(language, extra)
    bundled = len(scenarios) - len(extra)
    # The user's come first, so that a small set has them too.
    order = scenarios[bundled:] + _kinds_in_turn(scenarios[:bundled], rng)
    seen: set[tuple[str, ...]] = set()
    cases = []
    for index in range(count):
        round_, place = divmod(index, len(LEVELS))
        scenario, level = order[round_ % len(order)], LEVELS[place]
        *earlier, last = walk = _fresh_walk(scenario, level, language, rng, seen)
        assert last.answer is not None
        cases.append(
            Case(
                case_id=f"context-{language}-s{seed}-{index + 1:03}",
                dimension="context",
                level=level,
                context=tuple(map(_turn, earlier)),
                prompt=last.text,
                reference_answer=last.answer.value[0],
                eval_criteria=_criteria(last.answer, language),
                checks=(_check(last.answer),),
                domain=scenario.domain,
                group=scenario.name,
                metadata={
                    "source": "generated",
                    "language": language,
                    "seed": seed,
                    "scenario": scenario.name,
                    "kind": scenario.kind,
                    "path": [utterance.move for utterance in walk],
                    "distance": _distance(walk, last.answer),
                    "competing": [value[0] for value in (*last.answer.outdated, *last.answer.elsewhere)],
                },
            )
        )
    return cases


def _kinds_in_turn(scenarios: Sequence[Scenario], rng: random.Random) -> list[Scenario]:
    shuffled = rng.sample(scenarios, len(scenarios))
    by_kind = [[scenario for scenario in shuffled if scenario.kind == kind] for kind in get_args(Kind)]
    by_kind[0].sort(key=lambda scenario: scenario.domain != "customer_service")
    return [scenario for row in zip_longest(*by_kind) for scenario in row if scenario]


def _fresh_walk(
    scenario: Scenario, level: int, language: Language, rng: random.Random, seen: set[tuple[str, ...]]
) -> list[Utterance]:
    for _ in range(_TRIES):
        walk = expand(scenario, level, language, rng).walk(level, rng)
        said = tuple(utterance.text for utterance in walk)
        if said not in seen:
            seen.add(said)
            return walk
    raise InputError(
        f"scenario {scenario.name!r} has run out of dialogs; add values or wordings, or ask for fewer"
    )


def _turn(utterance: Utterance) -> Turn:
    if utterance.answer is None:
        return Turn(content=utterance.text)
    return Turn(
        content=utterance.text, reference_answer=utterance.answer.value[0], checks=(_check(utterance.answer),)
    )


def _check(answer: Expected) -> Slot:
    return Slot(
        value=answer.value,
        rivals=answer.rivals,
        others=answer.others,
        asks="earlier" if answer.is_first else "current",
        covers_criteria=True,
    )


def _criteria(answer: Expected, language: Language) -> str:
    parts = {
        "answer": (answer.value,),
        "later" if answer.is_first else "outdated": answer.outdated,
        "elsewhere": answer.elsewhere,
    }
    joint = "、" if language == "zh" else " and "
    return "".join(
        _CRITERIA[language][part].format(joint.join(f"“{value[0]}”" for value in values))
        for part, values in parts.items()
        if values
    )


def _distance(walk: Sequence[Utterance], answer: Expected) -> int:
    """How many user turns back the answer was settled."""
    on_path = [index for index, utterance in enumerate(walk) if not utterance.is_distractor]
    return len(walk) - 1 - on_path[answer.settled_at]
