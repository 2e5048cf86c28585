"""Level 2: orders that depend on what a plan reads when it runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dialeval._generators.draw import TooFew
from dialeval._generators.instruction.scene import Order, Scene, Task
from dialeval._worlds.world import Reading


@dataclass(frozen=True)
class _Condition:
    name: str
    reading: Reading
    threshold: int | None
    text: str

    @property
    def probes(self) -> list[int]:
        """Both sides, and the threshold itself."""
        return [True, False] if self.threshold is None else [self.threshold + gap for gap in (1, 0, -1)]

    def holds(self, value: int) -> bool:
        if self.threshold is None:
            return bool(value)
        return value > self.threshold if self.reading.above else value < self.threshold


def either_way(scene: Scene) -> Task:
    condition = _condition(scene, *scene.one(list(scene.world.readings.items())))
    then = scene.order(scene.one(condition.reading.then))
    otherwise = _instead(scene, then, scene.one(condition.reading.otherwise))
    sentence = scene.phrase(
        "如果{c}，{a}；否则{b}|if {c}, {a}; otherwise {b}",
        "要是{c}，{a}，不然的话{b}|if {c}, {a}. If not, {b}",
        "你先查一下，如果{c}，{a}，不是的话，{b}|check whether {c}. If so, {a}; if not, {b}",
        "{c}的话，{a}；不然{b}|{a} if {c}, or else {b}",
        c=condition.text,
        a=then.text,
        b=otherwise.text,
    )
    outcomes = [({condition.name: v}, then if condition.holds(v) else otherwise) for v in condition.probes]
    return _task(scene, sentence, outcomes, extras=scene.one([0, 0, 1]))


def only_if(scene: Scene) -> Task:
    condition = _condition(scene, *scene.one(list(scene.world.readings.items())))
    then = scene.order(scene.one(condition.reading.then))
    sentence = scene.phrase(
        "如果{c}，{a}，否则不用动|if {c}, {a}; otherwise leave it",
        "要是{c}，{a}|if {c}, {a}",
        "{a}，不过前提是{c}|{a}, but only if {c}",
        c=condition.text,
        a=then.text,
    )
    outcomes = [({condition.name: v}, then if condition.holds(v) else None) for v in condition.probes]
    return _task(scene, sentence, outcomes, extras=1)


def two_conditions(scene: Scene) -> Task:
    first, second = (_condition(scene, *item) for item in scene.some(list(scene.world.readings.items()), 2))
    then = scene.order(scene.one([name for name in first.reading.then if name in second.reading.then]))
    needs_both = scene.one([True, False])
    wordings = (
        (
            "如果{c}，而且{d}，{a}|if {c} and {d}, {a}",
            "{a}，但得同时满足两条：{c}，并且{d}|{a}, but only if {c} and {d}",
        )
        if needs_both
        else ("只要{c}，或者{d}，{a}|if {c}, or if {d}, {a}", "{c}或者{d}的话，{a}|{a} if either {c} or {d}")
    )
    sentence = scene.phrase(*wordings, c=first.text, d=second.text, a=then.text)
    combine = all if needs_both else any
    outcomes = [
        ({first.name: x, second.name: y}, then if combine([first.holds(x), second.holds(y)]) else None)
        for x in first.probes
        for y in second.probes
    ]
    return _task(scene, sentence, outcomes, extras=scene.one([0, 1]))


def fallback(scene: Scene) -> Task:
    first, second = (_condition(scene, *item) for item in scene.some(list(scene.world.readings.items()), 2))
    then = scene.order(scene.one(first.reading.then))
    failing_that = _instead(scene, then, scene.one(second.reading.then))
    sentence = scene.phrase(
        "如果{c}，{a}；不是的话再看一下，要是{d}，{b}|if {c}, {a}. If not, check whether {d}, and if so {b}",
        "要是{c}，{a}；否则，如果{d}，{b}；两样都不是就不用动|"
        "if {c}, {a}; failing that, if {d}, {b}; otherwise leave it",
        c=first.text,
        d=second.text,
        a=then.text,
        b=failing_that.text,
    )
    outcomes = [
        (
            {first.name: x, second.name: y},
            then if first.holds(x) else failing_that if second.holds(y) else None,
        )
        for x in first.probes
        for y in second.probes
    ]
    return _task(scene, sentence, outcomes, extras=0)


def each_thing(scene: Scene) -> Task:
    kind = scene.one(scene.world.kinds)
    gauge, things = _condition(scene, *scene.one(list(kind.gauges.items()))), scene.things(kind)
    then = scene.order(scene.one(gauge.reading.then), things, gauge.text)
    others = scene.one([None, *gauge.reading.otherwise])
    rest = scene.order(others, things, scene.say("其余的", "the rest")) if others else None
    sentence = scene.phrase(
        "{a}，{b}|{a}, and {b}",
        "挨个查一下，{a}，{b}|go through them one by one: {a}, and {b}",
        a=then.text,
        b=rest.text
        if rest
        else scene.phrase("其余的不用管|leave the rest", "别的不动|don't touch the others"),
    )
    outcomes, mixed = [], scene.some(things, len(things))
    for turn in range(len(gauge.probes)):
        values = {name: gauge.probes[(mixed.index(name) + turn) % len(gauge.probes)] for name in things}
        steps = [step for step in then.steps if gauge.holds(values[step.target])]
        steps += [step for step in (rest.steps if rest else ()) if not gauge.holds(values[step.target])]
        outcomes.append(({gauge.name: values}, steps))
    return Task([sentence], [sentence], outcomes)


def _condition(scene: Scene, name: str, reading: Reading) -> _Condition:
    threshold = scene.one(reading.thresholds) if reading.thresholds else None
    return _Condition(name, reading, threshold, reading.holds.say(scene.language, n=threshold))


def _instead(scene: Scene, order: Order, action: str) -> Order:
    """Another action for the same thing."""
    (step,) = order.steps
    if action == step.action or action not in scene.world.kind_of(step.action).actions:
        raise TooFew
    return scene.order(action, [step.target], scene.say("", "" if step.target.endswith("s") else "it"))


def _task(
    scene: Scene, sentence: str, outcomes: Sequence[tuple[dict[str, Any], Order | None]], extras: int
) -> Task:
    always = scene.any_orders(extras, [order.steps[0].action for _, order in outcomes if order])
    sentences = [sentence]
    for order in always:
        after = scene.phrase(
            "不管怎样，{a}|either way, {a}", "另外不论哪种情况，{a}|whatever happens, {a}", a=order.text
        )
        sentences = scene.one([[order.text, sentence], [sentence, after]])
    steps = [step for order in always for step in order.steps]
    return Task(
        sentences, sentences, [(seen, [*(order.steps if order else ()), *steps]) for seen, order in outcomes]
    )
