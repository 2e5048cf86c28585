"""Draws a query, then a table on which each of its constraints matters."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from random import Random

from dialeval._generators.knowledge_density.query import PERIODS, Ask, Condition, DataRow, Field, Query
from dialeval._generators.knowledge_density.themes import Measure, Theme

_YEARS = (2008, 2020)
_REDRAWS = 400
_SAMPLE = 40
_SPANS = (range(2), range(1, 3), range(2, 4), range(3), range(1, 4))


def draw(rng: Random, theme: Theme, depth: int, constraints: int, ask: Ask) -> tuple[Query, list[DataRow]]:
    while True:
        draw_record = _record_drawer(rng, theme)
        query = _draw_query(rng, [draw_record() for _ in range(_SAMPLE)], depth, constraints, ask)
        records = [draw_record() for _ in range(6 + constraints)]
        faults = query.faults(records)
        # Redrawing one row at a time gets there far sooner than redrawing the table.
        for _ in range(_REDRAWS):
            if not faults:
                return query, records
            changed = records.copy()
            changed[rng.randrange(len(records))] = draw_record()
            if (left := query.faults(changed)) <= faults:
                records, faults = changed, left


def _record_drawer(rng: Random, theme: Theme) -> Callable[[], DataRow]:
    def distinct(measure: Measure) -> list[int]:
        return rng.sample(range(measure.low, measure.high + 1), len(theme.link.values))

    linked, rates = distinct(theme.linked), distinct(theme.rate)

    def draw_record() -> DataRow:
        link = rng.randrange(len(linked))
        first, second = (rng.randint(each.low, each.high) for each in theme.measures)
        flow = tuple(rng.randint(theme.flow.low, theme.flow.high) for _ in range(PERIODS))
        category = rng.randrange(len(theme.category.values))
        return DataRow(category, rng.randint(*_YEARS), first, second, flow, link, linked[link], rates[link])

    return draw_record


def _draw_query(rng: Random, sample: list[DataRow], depth: int, constraints: int, ask: Ask) -> Query:
    # The step beyond a look-up is a sum over time or an average. Depth 3 has room for both.
    summed = depth > 1 and rng.random() < 0.6
    period = rng.randrange(PERIODS)
    query = Query(ask, rng.choice(_SPANS) if summed else range(period, period + 1), joined=depth == 3)
    left = constraints - summed
    conditions = []
    if ask == "ranking":
        query = replace(query, order="descending" if rng.random() < 0.7 else "ascending")
        left -= 1
    if depth > 1 and left and (not summed or (depth == 3 and rng.random() < 0.5)):
        conditions.append(Condition("figure", "above_average" if rng.random() < 0.7 else "below_average"))
        left -= 1
    if ask == "ranking" and left and (left > 4 or rng.random() < 0.7):
        query = replace(query, top=rng.choice((2, 3, 3)))
        left -= 1

    fields: list[Field] = ["category", "year", "first", "second"]
    if query.joined:
        fields.append("linked")
    rng.shuffle(fields)
    if not conditions:
        must_use_figure = depth > 1 and ask in ("set", "count")
        fields.insert(0 if must_use_figure else len(fields), "figure")
    conditions += [_condition(rng, field, query.column(field, sample)) for field in fields[:left]]
    rng.shuffle(conditions)
    query = replace(query, conditions=tuple(conditions))
    if len(list(query.relaxed())) != constraints or not (conditions or query.top):
        return _draw_query(rng, sample, depth, constraints, ask)
    return query


def _condition(rng: Random, field: Field, sample: list[int]) -> Condition:
    if field == "category":
        return Condition(field, "is" if rng.random() < 0.6 else "is_not", (rng.choice(sample),))
    if field == "year":
        return Condition(field, "between", (_YEARS[0] + rng.randint(1, 3), _YEARS[1] - rng.randint(1, 3)))
    is_floor = rng.random() < 0.6
    share = rng.uniform(0.25, 0.45)
    bound = sorted(sample)[int(len(sample) * (share if is_floor else 1 - share))]
    step = next(each for each in (1000, 500, 100, 50, 10, 5, 1) if each * 6 <= bound or each == 1)
    return Condition(field, "above" if is_floor else "below", (round(bound / step) * step,))
