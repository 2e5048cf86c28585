"""Writes a query as a Python program that prints its answer as JSON."""

from __future__ import annotations

import json
from collections.abc import Sequence

from dialeval._generators.knowledge_density.query import Condition, DataRow, Query

_TESTS = {
    "is": "{value} == {0}",
    "is_not": "{value} != {0}",
    "between": "{0} <= {value} <= {1}",
    "above": "{value} > {0}",
    "below": "{value} < {0}",
    "above_average": "{value} > average",
    "below_average": "{value} < average",
}
_ANSWERS = {
    "set": "[row.name for row in kept]",
    "ranking": "[row.name for row in kept]",
    "count": "len(kept)",
    "total": "sum(figure(row) for row in kept)",
    "lookup": "figure(*kept)",
}


def reference_program(
    query: Query,
    records: Sequence[DataRow],
    names: Sequence[str],
    categories: Sequence[str],
    links: Sequence[str],
) -> str:
    lines = [
        "import json",
        "from collections import namedtuple",
        f'Row = namedtuple("Row", "name category year first second flow{" link" if query.joined else ""}")',
        "rows = [",
    ]
    for name, each in zip(names, records, strict=True):
        cells = [name, categories[each.category], each.year, each.first, each.second, each.flow]
        lines.append(f"    Row({_literal([*cells, links[each.link]] if query.joined else cells)[1:-1]}),")
    lines.append("]")
    if query.joined:
        lines.append(f"linked = {_literal({links[each.link]: each.linked for each in records})}")
        lines.append(f"rate = {_literal({links[each.link]: each.rate for each in records})}")
    flow = f"sum(row.flow[{query.span.start}:{query.span.stop}])"
    lines += ["def figure(row):", f"    return {flow}{' * rate[row.link]' if query.joined else ''}"]
    if any(each.kind == "average" for each in query.conditions):
        lines.append("average = sum(map(figure, rows)) / len(rows)")
    lines.append("kept = rows")
    lines += [f"kept = [row for row in kept if {_test(each, categories)}]" for each in query.conditions]
    if query.order:
        lines.append(f"kept = sorted(kept, key=figure, reverse={query.order == 'descending'})")
    if query.top:
        lines.append(f"kept = kept[:{query.top}]")
    return "\n".join([*lines, f"print(json.dumps({_ANSWERS[query.ask]}))", ""])


def _test(condition: Condition, categories: Sequence[str]) -> str:
    field = condition.field
    value = {"figure": "figure(row)", "linked": "linked[row.link]"}.get(field, f"row.{field}")
    bounds = [_literal(categories[each] if field == "category" else each) for each in condition.bounds]
    return _TESTS[condition.test].format(*bounds, value=value)


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
