"""Replays a list of actions on a world's true state. None of this enters a plan's process."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic import Field

from evalbase.config.validation import Text, UserModel
from evalbase.text import folded

Value = bool | int | float | str
# For each thing that has changed, the actions that it has had and their values.
Changes = dict[str, dict[str, Value]]

_NUMBER = re.compile(r"\D{0,3}?(-?\d{1,9}(?:\.\d{1,9})?)\D{0,12}")


class Operation(UserModel):
    """What an action can be done to, what value it takes, and how many things can have it."""

    targets: tuple[Text, ...] = Field(min_length=1)
    number: bool = False
    choices: tuple[Text, ...] = ()
    capacity: int | None = Field(default=None, ge=0)


class Step(NamedTuple):
    action: str
    target: str
    value: Value | None = None


@dataclass
class Replay:
    changes: Changes = field(default_factory=dict)
    touched: set[str] = field(default_factory=set)
    refused: list[Step] = field(default_factory=list)


def replay(steps: Iterable[Step], operations: Mapping[str, Operation]) -> Replay:
    """A step that cannot be done is refused and changes nothing. A later value replaces an earlier one."""
    world = Replay()
    for step in steps:
        operation = operations.get(step.action)
        target = resolve(step.target, operation.targets) if operation else None
        if operation is None or target is None:
            world.refused.append(step)
            continue
        world.touched.add(target)
        value = _value(step.value, operation)
        others = sum(step.action in had for name, had in world.changes.items() if name != target)
        if value is None or (operation.capacity is not None and others >= operation.capacity):
            world.refused.append(step)
        else:
            world.changes.setdefault(target, {})[step.action] = value
    return world


def steps_for(
    action: str, given: Sequence[Any], named: Mapping[str, Any], operation: Operation | None
) -> list[Step]:
    """A call's steps. Arguments under other names than `target` and `value` are told apart by what they hold."""
    rest = dict(named)
    targets = [rest.pop("target")] if "target" in rest else list(given[:1])
    values = [rest.pop("value")] if "value" in rest else list(given[0 if "target" in named else 1 :][:1])
    if not targets:
        key = _key_naming(rest, operation.targets if operation else ())
        targets = [rest.pop(key) if key else next(iter(rest.values()), None)]
    if not values and operation and operation.choices:
        values = [rest.get(_key_naming(rest, operation.choices))]
    elif not values and operation and operation.number:
        numbers = [each for each in rest.values() if type(each) in (int, float)]
        numbers = numbers or [each for each in rest.values() if _NUMBER.fullmatch(str(each))]
        values = numbers if len(numbers) == 1 else []
    value = values[0] if values else None
    things = targets[0] if isinstance(targets[0], list) else targets
    return [
        Step(action, str(thing), value if isinstance(value, (int, float)) else str(value)) for thing in things
    ]


def _key_naming(arguments: Mapping[str, Any], names: Sequence[str]) -> str:
    """The argument that is one of the names, or else the only one that holds one."""
    texts = {
        key: str(value[0] if isinstance(value, list) and value else value) for key, value in arguments.items()
    }
    exact = [key for key, text in texts.items() if squeezed(text) in map(squeezed, names)]
    found = exact or [key for key, text in texts.items() if resolve(text, names)]
    return min(found) if len({resolve(texts[key], names) for key in found}) == 1 else ""


def as_steps(changes: Changes) -> list[Step]:
    return [
        Step(action, target, None if value is True else value)
        for target, had in changes.items()
        for action, value in had.items()
    ]


def resolve(said: str, names: Sequence[str]) -> str | None:
    """The one name that is meant, whatever its case and spacing, shortened or with words around it."""
    wanted = squeezed(said)
    exact = [name for name in names if squeezed(name) == wanted]
    found = exact or [name for name in names if squeezed(name) in wanted]
    found = found or [name for name in names if len(wanted) > 1 and wanted in squeezed(name)]
    return found[0] if len(found) == 1 else None


def squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, folded(text)))


def _value(given: Value | None, operation: Operation) -> Value | None:
    if operation.choices:
        return resolve(str(given), operation.choices)
    if not operation.number:
        return None if given is False else True
    number = _NUMBER.fullmatch(str(given))
    return float(number[1]) if number else None
