"""A world file: the things in a small world, what can be done to them, and how people say so."""

from __future__ import annotations

import keyword
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, model_validator

from dialeval._cases.dimensions import Language
from evalbase.config.validation import Text, UserModel, fault_at, hint, read_yaml
from evalbase.errors import InputError


def _identifier(name: str) -> str:
    if not (name.isascii() and name.isidentifier()) or keyword.iskeyword(name) or name == "read":
        raise ValueError(f"must be a name that Python allows, such as turn_off, not {name!r}")
    return name


Identifier = Annotated[str, AfterValidator(_identifier)]


class Phrase(UserModel):
    """The same thing in both languages, typed as `中文 | English`, or once if they are alike."""

    zh: Text
    en: Text

    @classmethod
    def from_shorthand(cls, typed: Any) -> Any:
        if not isinstance(typed, str):
            return typed
        chinese, _, english = typed.partition("|")
        return {"zh": chinese.strip(), "en": (english or chinese).strip()}

    def say(self, language: Language, **blanks: object) -> str:
        return (self.zh if language == "zh" else self.en).format(**blanks)


def _blanks(*needed: str, optional: tuple[str, ...] = ()) -> AfterValidator:
    def check(words: Phrase) -> Phrase:
        for text in (words.zh, words.en):
            found = {name for _, name, _, _ in Formatter().parse(text) if name is not None}
            if missing := sorted(set(needed) - found):
                raise ValueError(f"needs the blank {{{missing[0]}}} in both languages")
            if stray := sorted(found - {*needed, *optional}):
                raise ValueError(f"cannot have the blank {{{stray[0]}}}")
        return words

    return AfterValidator(check)


Plain = Annotated[Phrase, _blanks()]
Counted = Annotated[Phrase, _blanks("n")]


class Action(UserModel):
    does: Plain
    orders: tuple[Annotated[Phrase, _blanks("it", optional=("all", "value"))], ...] = Field(min_length=1)
    numbers: tuple[int, ...] = ()
    choices: tuple[Plain, ...] = ()

    @model_validator(mode="after")
    def _orders_give_the_value(self) -> Action:
        if self.numbers and self.choices:
            raise fault_at("choices", "cannot be given with numbers")
        texts = [text for order in self.orders for text in (order.zh, order.en)]
        if any(("{value}" in text) != bool(self.numbers or self.choices) for text in texts):
            raise fault_at("orders", "must have {value} if, and only if, there are numbers or choices")
        return self


class Reading(UserModel):
    """A fact that a plan learns only when it runs: a number if it has thresholds, or else a yes or no."""

    label: Plain
    holds: Annotated[Phrase, _blanks(optional=("n",))]
    above: tuple[int, ...] = ()
    below: tuple[int, ...] = ()
    then: tuple[str, ...] = Field(min_length=1)
    otherwise: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _wording_gives_the_threshold(self) -> Reading:
        if self.above and self.below:
            raise fault_at("below", "cannot be given with above")
        if any(("{n}" in text) != bool(self.thresholds) for text in (self.holds.zh, self.holds.en)):
            raise fault_at("holds", "must have {n} if, and only if, there are thresholds")
        return self

    @property
    def thresholds(self) -> tuple[int, ...]:
        return self.above or self.below


class Group(UserModel):
    label: Plain
    names: tuple[Plain, ...] = Field(min_length=3)


class Scarcity(UserModel):
    """An action that only a few things can have, and the rank that decides which."""

    action: str
    limit: Counted
    rank: Counted
    highest_first: Plain


class Ban(UserModel):
    """A standing rule that keeps an action away from the first group."""

    action: str
    rule: Plain


class Kind(UserModel):
    noun: Plain
    called: Annotated[Phrase, _blanks("name")] = Phrase(zh="{name}", en="the {name}")
    called_together: Annotated[Phrase, _blanks("name")] | None = None
    now: Plain
    groups: tuple[Group, Group]
    actions: dict[Identifier, Action] = Field(min_length=1)
    bulk: tuple[str, ...] = ()
    gauges: dict[Identifier, Reading] = Field(default_factory=dict)
    scarce: Scarcity | None = None
    ban: Ban | None = None

    @model_validator(mode="after")
    def _actions_exist(self) -> Kind:
        used = [("bulk", name) for name in self.bulk]
        used += [(key, part.action) for key, part in (("scarce", self.scarce), ("ban", self.ban)) if part]
        used += [("gauges", name) for gauge in self.gauges.values() for name in gauge.then + gauge.otherwise]
        _all_known(used, self.actions)
        if not all(gauge.thresholds for gauge in self.gauges.values()):
            raise fault_at("gauges", "each need thresholds, in above or below")
        return self


class World(UserModel):
    format: Literal[1]
    name: Identifier
    domain: Text
    role: Plain
    kinds: tuple[Kind, ...] = Field(min_length=1)
    readings: dict[Identifier, Reading] = Field(min_length=1)

    @model_validator(mode="after")
    def _fits_together(self) -> World:
        actions = [name for kind in self.kinds for name in kind.actions]
        used = [("readings", name) for fact in self.readings.values() for name in fact.then + fact.otherwise]
        _all_known(used, dict.fromkeys(actions))
        for names in (actions, [name.zh for name in self._names()], [name.en for name in self._names()]):
            if twice := [name for name in names if "#" not in name and names.count(name) > 1]:
                raise fault_at("kinds", f"use the name {twice[0]!r} twice")
        if not any(kind.bulk for kind in self.kinds):
            raise fault_at("kinds", "need a bulk action in at least one kind")
        return self

    def _names(self) -> Iterator[Phrase]:
        return (name for kind in self.kinds for group in kind.groups for name in group.names)

    def kind_of(self, action: str) -> Kind:
        return next(kind for kind in self.kinds if action in kind.actions)


def _all_known(used: list[tuple[str, str]], known: dict[str, Any]) -> None:
    for key, name in used:
        if name not in known:
            raise fault_at(key, f"names the unknown action {name!r}{hint(name, known)}")


def load_worlds(extra: Sequence[Path] = ()) -> list[World]:
    worlds = list(_bundled())
    for path in extra:
        world = read_yaml(path, World)
        if any(world.name == other.name for other in worlds):
            raise InputError(f"there is already a world named {world.name!r}", path)
        worlds.append(world)
    return worlds


@cache
def _bundled() -> tuple[World, ...]:
    return tuple(read_yaml(path, World) for path in sorted(Path(__file__).with_name("data").glob("*.yaml")))
