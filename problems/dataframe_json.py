"""Finds the rows in one JSON object that holds a whole table, as pandas, PowerShell and scripts write it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from evalbase.files.jsonl import Record

_WRAPPERS = ("data", "value", "rows", "samples", "problems")


def unframed(records: Iterable[Record], id_fields: Sequence[str]) -> Iterator[Record]:
    """A row is known by having one of `id_fields`. A record that holds no table is passed on as it is."""
    for record in records:
        name = record.first_of(*id_fields)
        if name is None:
            rows = _rows_within(record, id_fields)
        else:
            rows = _by_column(record) if isinstance(record.get(name), (dict, list)) else []
        if rows:
            yield from (Record(record.path, record.line, row) for row in rows)
        else:
            yield record


def _by_column(record: Record) -> list[dict[str, Any]]:
    """Each field is a column: a list, or an object by row label."""
    columns = [
        dict(enumerate(cells)) if isinstance(cells, list) else cells for cells in record.fields.values()
    ]
    if not all(isinstance(column, dict) for column in columns):
        return []
    if any(column.keys() != columns[0].keys() for column in columns):
        raise record.error("holds a table whose columns differ in length")
    return [
        {name: column[label] for name, column in zip(record.fields, columns, strict=True)}
        for label in columns[0]
    ]


def _rows_within(record: Record, id_fields: Sequence[str]) -> list[dict[str, Any]]:
    """Rows by label, rows in a list under one key, or lists of cells beside the names of their columns."""
    wrapper = record.first_of(*_WRAPPERS)
    rows = list(record.fields.values()) if wrapper is None else record.get(wrapper)
    if wrapper is None and len(rows) == 1 and isinstance(rows[0], list):
        rows = rows[0]
    if not isinstance(rows, list):
        return []
    names = record.get("columns")
    is_header = isinstance(names, list) and all(isinstance(name, str) for name in names)
    if is_header and all(isinstance(row, list) and len(row) == len(names) for row in rows):
        rows = [dict(zip(names, row, strict=True)) for row in rows]
    has_ids = (isinstance(row, dict) and Record(record.path, 0, row).first_of(*id_fields) for row in rows)
    return rows if all(has_ids) else []
