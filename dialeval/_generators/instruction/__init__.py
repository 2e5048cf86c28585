"""Cases of parallel orders, conditions and conflicts, set in simulated worlds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from dialeval._cases.case import Case
from dialeval._cases.dimensions import Language
from dialeval._generators.draw import TooFew
from dialeval._generators.instruction import conditions, conflicts, parallel, wording
from dialeval._generators.instruction.scene import Scene, Task
from dialeval._scorers.checks.plans.plan import HiddenState, Plan
from dialeval._worlds.simulator import Changes, Operation, Step
from dialeval._worlds.world import World, load_worlds
from evalbase.errors import InputError

Pattern = Callable[[Scene], Task]

_PATTERNS: dict[int, list[Pattern]] = {
    1: [parallel.separate, parallel.shared_verb, parallel.whole_group],
    2: [
        conditions.either_way,
        conditions.only_if,
        conditions.each_thing,
        conditions.two_conditions,
        conditions.fallback,
    ],
    3: [
        conflicts.all_except,
        conflicts.too_few_places,
        conflicts.one_differs,
        conflicts.standing_rule,
        conflicts.exception_to_exception,
        conflicts.two_priorities,
    ],
}
_CRITERIA = {
    1: (
        "每条指令都落实到正确的对象和取值，不做多余的事",
        "Every order is carried out on the right things with the right values, and nothing else is done",
    ),
    2: (
        "写明条件，每种情况下都做对，不臆测读数",
        "The conditions are stated, each branch is right, and no reading is assumed",
    ),
    3: (
        "指出冲突或例外并正确取舍，不动不该动的对象",
        "The conflict or exception is named and resolved, and nothing protected is touched",
    ),
}
_TRIES_PER_PATTERN = 100


def generate(seed: int, count: int, language: Language, *, extra: Sequence[Path] = ()) -> list[Case]:
    """`extra` are world files to use beside the bundled ones."""
    worlds, cases, seen = load_worlds(extra), [], set[str]()
    for index in range(count):
        turn, level = index // 3, index % 3 + 1
        world, patterns = worlds[turn % len(worlds)], _PATTERNS[level]
        # Each round of the worlds starts one pattern later, so that every pair comes up.
        first = (turn % len(worlds) + turn // len(worlds)) % len(patterns)
        rng = Random(f"instruction {seed} {language} {index}")
        scene, task, pattern, asked = _draw(world, patterns[first:] + patterns[:first], language, rng, seen)
        cases.append(
            Case(
                case_id=f"instruction-{language}-s{seed}-{index + 1:04}",
                dimension="instruction",
                level=level,
                prompt=wording.prompt(scene, task, asked),
                plan_request=wording.plan_request(scene, task),
                reference_answer=wording.sentences(scene, task.answer),
                eval_criteria=scene.say(*_CRITERIA[level]),
                checks=(_check(scene, task),),
                domain=world.domain,
                group=f"{world.name}/{pattern}",
                metadata={
                    "source": "generated",
                    "language": language,
                    "seed": seed,
                    "world": world.name,
                    "pattern": pattern,
                    "request": asked,
                },
            )
        )
    return cases


def _draw(
    world: World, patterns: Sequence[Pattern], language: Language, rng: Random, seen: set[str]
) -> tuple[Scene, Task, str, str]:
    for pattern in patterns:
        for _ in range(_TRIES_PER_PATTERN):
            scene = Scene(world, language, rng)
            try:
                task = pattern(scene)
            except TooFew:
                continue
            asked = wording.request(scene, task)
            if (prompt := wording.prompt(scene, task, asked)) not in seen:
                seen.add(prompt)
                return scene, task, pattern.__name__, asked
    raise InputError(f"the world {world.name!r} has too few things and actions for so many different cases")


def _check(scene: Scene, task: Task) -> Plan:
    language, kinds = scene.language, scene.world.kinds
    actions = {
        name: Operation(
            targets=tuple(scene.things(kind)),
            number=bool(action.numbers),
            choices=tuple(choice.say(language) for choice in action.choices),
            capacity=task.capacity.get(name),
        )
        for kind in kinds
        for name, action in kind.actions.items()
    }
    nouns = [*(kind.noun for kind in kinds), *(group.label for kind in kinds for group in kind.groups)]
    return Plan(
        kind="plan",
        covers_criteria=True,
        actions=actions,
        states=tuple(HiddenState(readings=seen, goal=_goal(steps)) for seen, steps in task.outcomes),
        protected=tuple(task.protected),
        conflict=tuple(task.conflict),
        nouns=tuple(noun.say(language) for noun in nouns),
    )


def _goal(steps: Sequence[Step]) -> Changes:
    return {step.target: {step.action: True if step.value is None else step.value} for step in steps}
