"""One draw of a world's things, and the pieces that a request is made of."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from dialeval._cases.dimensions import Language
from dialeval._generators.draw import Draw
from dialeval._worlds.simulator import Step
from dialeval._worlds.world import Kind, Phrase, World


@dataclass(frozen=True)
class Order:
    text: str
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Task:
    """A request, and the steps that it calls for under each set of readings."""

    sentences: Sequence[str]
    answer: Sequence[str]
    outcomes: Sequence[tuple[dict[str, Any], Sequence[Step]]]
    protected: Sequence[str] = ()
    conflict: Sequence[str] = ()
    facts: Sequence[str] = ()  # Told with the world, not by the user.
    capacity: dict[str, int] = field(default_factory=dict)


class Scene(Draw):
    def __init__(self, world: World, language: Language, rng: Random) -> None:
        super().__init__(language, rng)
        self.world = world
        self._used: set[str] = set()
        serials = iter(self.some(range(1000, 10000), 6 * len(world.kinds)))
        self._groups = [
            [
                [
                    re.sub("#+", lambda _: str(next(serials)), name.say(language), count=1)
                    for name in self.some(group.names, self.one([2, 3, 3]))
                ]
                for group in kind.groups
            ]
            for kind in world.kinds
        ]

    def groups(self, kind: Kind) -> list[list[str]]:
        return self._groups[self.world.kinds.index(kind)]

    def things(self, kind: Kind) -> list[str]:
        return [name for group in self.groups(kind) for name in group]

    def take(self, kind: Kind, count: int = 1) -> list[str]:
        """Things that no other part of the request is about."""
        return self.reserve(self.some([name for name in self.things(kind) if name not in self._used], count))

    def reserve(self, names: list[str]) -> list[str]:
        self._used.update(names)
        return names

    def called(self, kind: Kind, names: Sequence[str]) -> str:
        if kind.called_together and len(names) > 1:
            return kind.called_together.say(self.language, name=self._listed(names))
        return self._listed([kind.called.say(self.language, name=name) for name in names])

    def _listed(self, items: Sequence[str]) -> str:
        *first, last = items
        return self.say("、", ", ").join(first) + self.say("和", " and ") + last if first else last

    def order(self, action: str, names: Sequence[str] = (), it: str = "") -> Order:
        """An order about `names`, or else about a fresh thing. `it` is what to call them instead."""
        kind = self.world.kind_of(action)
        names, spec = names or self.take(kind), kind.actions[action]
        values: list[int | str] = [*spec.numbers, *(choice.say(self.language) for choice in spec.choices)]
        value = self.one(values) if values else None
        text = self._filled(self.one(spec.orders), it or self.called(kind, names), len(names), value)
        return Order(text, tuple(Step(action, name, value) for name in names))

    def restated(self, order: Order) -> str:
        """The order with each of its things named."""
        action, _, value = order.steps[0]
        kind, names = self.world.kind_of(action), [step.target for step in order.steps]
        return self._filled(kind.actions[action].orders[0], self.called(kind, names), len(names), value)

    def _filled(self, wording: Phrase, it: str, count: int, value: object) -> str:
        return wording.say(self.language, it=it, all="都" if count > 1 else "", value=value)

    def any_orders(self, count: int, besides: Sequence[str] = ()) -> list[Order]:
        actions = [name for kind in self.world.kinds for name in kind.actions if name not in besides]
        return [self.order(action) for action in self.some(actions, count)]
