"""The format of a scenario script, and the files that hold them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, model_validator

from dialeval._cases.case import Label, Spoken
from dialeval._cases.dimensions import LANGUAGES, LEVELS, Language, Level
from dialeval._scorers.checks.slots import Spellings, Terms
from dialeval._scorers.checks.slots.mentions import Candidates
from evalbase.config.validation import Listed, UserModel, fault_at, hint, read_yaml
from evalbase.errors import InputError

Kind = Literal["tracking", "resumption", "correction", "recall"]
Move = Literal["tell", "change", "restore", "mention", "ask", "ask_first"]

PLACEHOLDER = re.compile(r"\{(\w*)\}")
QUESTIONS = ("ask", "ask_first")
DRAWS_A_VALUE = ("tell", "change", "mention")

_FOLDER = Path(__file__).parent
_PLACEHOLDERS = {"tell": {"value"}, "change": {"value", "old"}, "mention": {"value"}, "restore": {"old"}}
_TURNING_POINT: dict[Kind, Move] = {"resumption": "mention", "correction": "change", "recall": "ask_first"}


class Wordings(UserModel):
    """Ways to say one thing, of which a case takes one."""

    zh: Annotated[tuple[Spoken, ...], Listed] = ()
    en: Annotated[tuple[Spoken, ...], Listed] = ()

    def said_in(self, language: Language) -> tuple[str, ...]:
        return self.zh if language == "zh" else self.en


class Fact(UserModel):
    """The values that a fact may take, each with its spellings."""

    zh: Annotated[tuple[Spellings, ...], Field(max_length=100)] = ()
    en: Annotated[tuple[Spellings, ...], Field(max_length=100)] = ()

    def values_in(self, language: Language) -> tuple[tuple[str, ...], ...]:
        return self.zh if language == "zh" else self.en


class FlowStep(Wordings):
    move: Move
    fact: Label
    from_level: Level = 1
    about: Terms = ()


class Distractors(UserModel):
    format: Literal[1]
    interruptions: Wordings
    digressions: Wordings


class Scenario(UserModel):
    format: Literal[1]
    name: Annotated[Label, Field(min_length=1)]
    kind: Kind
    domain: Annotated[Label, Field(min_length=1)]
    persona: Wordings
    goal: Wordings
    facts: dict[str, Fact]
    flow: Annotated[tuple[FlowStep, ...], Field(min_length=2, max_length=50)]
    follow_ups: Wordings
    interruptions: Wordings = Wordings()
    digressions: Wordings = Wordings()

    @property
    def languages(self) -> list[Language]:
        return [language for language in LANGUAGES if self.goal.said_in(language)]

    def steps(self, level: int) -> list[FlowStep]:
        return [step for step in self.flow if step.from_level <= level]

    def candidates(self, language: Language) -> dict[str, Candidates]:
        return {name: Candidates(fact.values_in(language)) for name, fact in self.facts.items()}

    @model_validator(mode="after")
    def _playable(self) -> Scenario:
        if not self.languages:
            raise fault_at("goal", "needs a wording under zh or en")
        for level in LEVELS:
            self._check_flow(level)
        for language in self.languages:
            self._check_values(language)
            self._check_wordings(language)
        return self

    def _check_flow(self, level: int) -> None:
        told: set[str] = set()
        changed: set[str] = set()
        for number, step in enumerate(self.flow, 1):
            if step.from_level > level:
                continue
            where = f"step {number} at level {level}"
            if step.fact not in self.facts:
                raise fault_at(
                    "flow", f"step {number} has no fact {step.fact!r}{hint(step.fact, self.facts)}"
                )
            if (step.move == "tell") == (step.fact in told):
                raise fault_at(
                    "flow", f"{where}: {step.fact!r} needs exactly one tell, before its other moves"
                )
            if step.move in ("restore", "ask_first") and step.fact not in changed:
                raise fault_at("flow", f"{where}: {step.move} needs a change of {step.fact!r} before it")
            told.add(step.fact)
            if step.move == "change":
                changed.add(step.fact)
            elif step.move == "restore":
                changed.remove(step.fact)
        moves = [step.move for step in self.steps(level)]
        if not moves or moves[-1] not in QUESTIONS:
            raise fault_at("flow", f"must end with ask or ask_first at level {level}")
        if (needed := _TURNING_POINT.get(self.kind)) and needed not in moves:
            raise fault_at("flow", f"of a {self.kind} scenario needs the move {needed} at level {level}")

    def _check_values(self, language: Language) -> None:
        for name, fact in self.facts.items():
            draws = max(2, sum(step.fact == name and step.move in DRAWS_A_VALUE for step in self.flow))
            if len(fact.values_in(language)) < draws:
                raise fault_at("facts", f"needs at least {draws} values of {name!r} under {language}")
            forms = [form for forms in Candidates(fact.values_in(language)).forms for form in set(forms)]
            if len(set(forms)) < len(forms):
                raise fault_at("facts", f"has two values of {name!r} with the same spelling under {language}")

    def _check_wordings(self, language: Language) -> None:
        candidates = self.candidates(language)
        for key, label, wordings in self._wordings():
            if not wordings.said_in(language) and key not in ("interruptions", "digressions"):
                raise fault_at(key, f"{label}needs a wording under {language}")
            move = wordings.move if isinstance(wordings, FlowStep) else ""
            for text in wordings.said_in(language):
                used = set(PLACEHOLDER.findall(text))
                if stray := used - _PLACEHOLDERS.get(move, set()):
                    raise fault_at(key, f"{label}cannot use {{{min(stray)}}} in {text!r}")
                if move in DRAWS_A_VALUE and "value" not in used:
                    raise fault_at(key, f"{label}needs {{value}} in {text!r}")
                for name, values in candidates.items():
                    if values.named_in(text):
                        raise fault_at(key, f"{label}gives away a value of {name!r} in {text!r}")

    def _wordings(self) -> Iterator[tuple[str, str, Wordings]]:
        for key in ("persona", "goal", "follow_ups", "interruptions", "digressions"):
            yield key, "", getattr(self, key)
        for number, step in enumerate(self.flow, 1):
            yield "flow", f"step {number} ", step


@cache
def shared_distractors() -> Distractors:
    return read_yaml(_FOLDER / "distractors.yaml", Distractors)


@cache
def _bundled() -> tuple[Scenario, ...]:
    return tuple(read_yaml(path, Scenario) for path in sorted(_FOLDER.glob("scenarios/*.yaml")))


def read_scenarios(language: Language, extra: Sequence[Path] = ()) -> list[Scenario]:
    """The bundled scenarios and the user's."""
    scenarios = {scenario.name: scenario for scenario in _bundled()}
    for path in extra:
        scenario = read_yaml(path, Scenario)
        if scenario.name in scenarios:
            raise InputError(f"the name {scenario.name!r} is taken by another scenario", path)
        if language not in scenario.languages:
            raise InputError(f"has no wordings under {language}", path)
        scenarios[scenario.name] = scenario
    return list(scenarios.values())
