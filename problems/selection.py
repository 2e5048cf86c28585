"""Which problems of a set a run is about, and by which fields its scores are broken down."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from evalbase.errors import InputError, Message, Setting, suggestion
from evalbase.text import listed
from problems.labels import as_text, label_names, values_of
from problems.problem import Problem, ProblemSet

Where = Mapping[str, object]
"""A value for each field, or a list of values of which any will do."""

_DATE_FIELD = "contest_date"
_MOST_NAMED = 12


@dataclass(frozen=True, slots=True)
class Selection:
    problems: Mapping[str, Problem]
    """In the set's order."""
    settings: Mapping[str, Any]
    """The filters that were given."""
    by: tuple[str, ...] = ()


def select(
    problems: ProblemSet,
    *,
    where: Where | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    limit: int | None = None,
    by: str | Iterable[str] = (),
) -> Selection:
    """Raises InputError for a field that the set lacks, and for filters that leave no problem."""
    if limit is not None and (type(limit) is not int or limit < 1):
        raise InputError(Message(Setting("limit"), f" must be at least 1, not {limit!r}"))
    names = [by] if isinstance(by, str) else by
    grouped = tuple(dict.fromkeys(_field(problems, "by", name) for name in names))
    chosen = list(problems.problems.values())
    settings: dict[str, Any] = {}
    if conditions := _conditions(problems, {} if where is None else where):
        settings["where"] = conditions
    for name, values in conditions.items():
        wanted = set(map(str.casefold, values))
        chosen = [item for item in chosen if wanted.intersection(map(str.casefold, values_of(item, name)))]
    for setting, given in (("since", since), ("until", until)):
        if given is not None:
            _field(problems, setting, _DATE_FIELD)
            bound = _bound(setting, given)
            settings[setting] = bound.isoformat().removesuffix("T00:00:00")
            dated = ((item, _contest_date(problems, item)) for item in chosen)
            chosen = [item for item, day in dated if (day >= bound if setting == "since" else day <= bound)]
    if not chosen:
        raise InputError(f"has no problem with {described(settings)}", problems.name)
    if limit is not None:
        settings["limit"] = limit
    return Selection({item.task_id: item for item in chosen[:limit]}, settings, grouped)


def parse_where(typed: Sequence[str]) -> dict[str, list[str]]:
    where: dict[str, list[str]] = {}
    for text in typed:
        name, is_pair, value = text.partition("=")
        if not (name.strip() and is_pair):
            raise InputError(f"--where must be FIELD=VALUE, such as difficulty=easy, not {text!r}")
        where.setdefault(name, []).append(value)
    return where


def described(settings: Mapping[str, Any]) -> str:
    fields = (f"{name}={' or '.join(values)}" for name, values in settings.get("where", {}).items())
    return ", ".join([*fields, *(f"{name} {value}" for name, value in settings.items() if name != "where")])


def _conditions(problems: ProblemSet, where: Where) -> dict[str, list[str]]:
    """A value that no problem has is refused even beside others, since a misspelt one would change the score."""
    if not isinstance(where, Mapping):
        raise InputError(f"where must map fields to values, such as {{'difficulty': 'easy'}}, not {where!r}")
    conditions: dict[str, list[str]] = {}
    for typed, given in where.items():
        name = _field(problems, "where", typed)
        held = {
            text.casefold(): text for item in problems.problems.values() for text in values_of(item, name)
        }
        several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        values = conditions.setdefault(name, [])
        for value in map(as_text, several):
            if value.casefold() not in held:
                known = listed(sorted(held.values()), _MOST_NAMED) or "none"
                raise InputError(
                    f"has no problem with {name}={value}; its values are: {known}", problems.name
                )
            values.append(held[value.casefold()])
    return {name: sorted(set(values)) for name, values in sorted(conditions.items())}


def _field(problems: ProblemSet, setting: str, typed: object) -> str:
    name = str(typed).strip().casefold()
    known = dict.fromkeys(each for item in problems.problems.values() for each in label_names(item))
    if name not in known:
        cause = f": {problems.name} has no field {typed!r}{suggestion(name, known)}; it has: {listed(list(known), 30)}"
        raise InputError(Message(Setting(setting), cause))
    return name


def _bound(setting: str, given: str | date) -> datetime:
    moment = _moment(str(given))
    if moment is None:
        raise InputError(Message(Setting(setting), f" must be a date such as 2024-08-01, not {given!r}"))
    return moment


def _contest_date(problems: ProblemSet, problem: Problem) -> datetime:
    moment = _moment("".join(values_of(problem, _DATE_FIELD)))
    if moment is None:
        raise InputError(
            f"{problem.task_id!r} has no {_DATE_FIELD} such as 2024-08-01T00:00:00", problems.name
        )
    return moment


def _moment(text: str) -> datetime | None:
    """A day alone means its first moment, as it does to LiveCodeBench, whose dates have no time zone."""
    try:
        return datetime.fromisoformat(text.strip().removesuffix("Z")).replace(tzinfo=None)
    except ValueError:
        return None
