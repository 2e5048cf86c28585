"""A scenario as a dialog tree, and a walk through it."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from dialeval._cases.dimensions import Language
from dialeval._generators.context.scenario import (
    DRAWS_A_VALUE,
    PLACEHOLDER,
    QUESTIONS,
    FlowStep,
    Scenario,
    shared_distractors,
)

Value = tuple[str, ...]

# At each level, the distractor turns before and after the turn that settles the final answer.
DETOURS = {1: (0, 1), 2: (1, 3), 3: (2, 6)}


@dataclass(frozen=True)
class Expected:
    value: Value
    rivals: tuple[Value, ...]
    outdated: tuple[Value, ...]  # The other values that the fact has had.
    elsewhere: tuple[Value, ...]  # Values said of something else.
    others: tuple[str, ...]
    is_first: bool
    settled_at: int  # An index into the right path.


@dataclass(frozen=True)
class Utterance:
    move: str
    text: str
    answer: Expected | None = None
    is_distractor: bool = False


@dataclass(frozen=True)
class Tree:
    """Before each turn of the right path but the first, the user may take a distractor path, which rejoins it."""

    right_path: tuple[Utterance, ...]
    distractors: dict[str, tuple[str, ...]]

    def walk(self, level: int, rng: random.Random) -> list[Utterance]:
        last = len(self.right_path) - 1
        answer = self.right_path[last].answer
        assert answer is not None
        early, late = DETOURS[level]
        stops = [last, *(rng.randint(answer.settled_at + 1, last) for _ in range(late - 1))]
        stops += [rng.randint(1, max(answer.settled_at, 1)) for _ in range(early)]
        detours = self._detours(rng)
        walked = []
        for index, utterance in enumerate(self.right_path):
            walked += [detour for _, detour in zip(range(stops.count(index)), detours, strict=False)]
            walked.append(utterance)
        return walked

    def _detours(self, rng: random.Random) -> Iterator[Utterance]:
        """Every kind of distractor in turn, and no wording twice."""
        unused = {kind: rng.sample(texts, len(texts)) for kind, texts in self.distractors.items()}
        kinds = [*unused, "follow_up"]
        while any(unused.values()):
            for kind in rng.sample(kinds, len(kinds)):
                if unused[kind]:
                    yield Utterance(kind, unused[kind].pop(), is_distractor=True)


@dataclass
class _History:
    """What has been said of one fact."""

    pool: tuple[Value, ...]
    unused: list[Value]
    held: list[tuple[Value, int]] = field(default_factory=list)
    elsewhere: list[Value] = field(default_factory=list)
    others: list[str] = field(default_factory=list)

    def play(self, step: FlowStep, index: int, wording: str) -> Utterance:
        if step.move in QUESTIONS:
            return Utterance(step.move, wording, self._answer(is_first=step.move == "ask_first"))
        value = self.unused.pop() if step.move in DRAWS_A_VALUE else self.held[0][0]
        words = {"value": value[0], "old": self.held[-1][0][0] if self.held else ""}
        if step.move == "mention":
            self.elsewhere.append(value)
            self.others += step.about
        else:
            self.held.append((value, index))
        return Utterance(step.move, PLACEHOLDER.sub(lambda name: words[name[1]], wording))

    def _answer(self, *, is_first: bool) -> Expected:
        value, index = self.held[0 if is_first else -1]
        return Expected(
            value,
            rivals=tuple(other for other in self.pool if other != value),
            outdated=tuple(dict.fromkeys(other for other, _ in self.held if other != value)),
            elsewhere=tuple(self.elsewhere),
            others=tuple(self.others),
            is_first=is_first,
            settled_at=index,
        )


def expand(scenario: Scenario, level: int, language: Language, rng: random.Random) -> Tree:
    """Draw the facts' values and the wording of each step."""
    pools = {name: fact.values_in(language) for name, fact in scenario.facts.items()}
    histories = {name: _History(pool, rng.sample(pool, len(pool))) for name, pool in pools.items()}
    opening = [rng.choice(part.said_in(language)) for part in (scenario.persona, scenario.goal)]
    path = [Utterance("open", ("" if language == "zh" else " ").join(opening))]
    for step in scenario.steps(level):
        path.append(histories[step.fact].play(step, len(path), rng.choice(step.said_in(language))))
    return Tree(tuple(path), _distractors(scenario, language))


def _distractors(scenario: Scenario, language: Language) -> dict[str, tuple[str, ...]]:
    shared = shared_distractors()
    facts = scenario.candidates(language).values()

    def harmless(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(text for text in texts if not any(fact.named_in(text) for fact in facts))

    return {
        "follow_up": scenario.follow_ups.said_in(language),
        "interruption": scenario.interruptions.said_in(language)
        or harmless(shared.interruptions.said_in(language)),
        "digression": scenario.digressions.said_in(language)
        or harmless(shared.digressions.said_in(language)),
    }
