"""Reads a file of samples or problems, whose text is code and must arrive exactly as it was written."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from evalbase.errors import InputError
from evalbase.files.columnar import HUB, from_hub, is_columnar, read_columnar
from evalbase.files.jsonl import Record, read_records
from evalbase.files.tables import is_table, read_table
from evalbase.files.tables.cells import MAX_WORKBOOK_CELL_CHARS
from problems.dataframe_json import unframed

ID_FIELDS = ("task_id", "question_id", "problem_id", "name", "id")

_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|ERROR!)|Err:5\d\d")
_PRINTED_LIST = re.compile(r"""\[(['"]).*['"]\]|System\.Object\[\]""", re.DOTALL)


def read_code_file(
    path: str | os.PathLike[str],
    *,
    columns: Sequence[str] = (),
    code_columns: Sequence[str] = (),
    lists_as: str | None = None,
) -> Iterator[Record]:
    """JSON in any shape, or a table. `columns` are the names to look for; `code_columns` hold one text each."""
    if os.fspath(path).startswith(HUB):
        return chain.from_iterable(
            read_code_file(file, lists_as=lists_as) for file in from_hub(os.fspath(path))
        )
    if is_columnar(path):
        return read_columnar(path)
    if is_table(path):
        return _table_rows(path, (*ID_FIELDS, *columns, *code_columns), code_columns)
    return unframed(read_records(path, lists_as=lists_as), ID_FIELDS)


def _table_rows(
    path: str | os.PathLike[str], names: Sequence[str], code_columns: Sequence[str]
) -> Iterator[Record]:
    table = read_table(path, names, verbatim=True)
    spelt = {column: name for name in names if (column := table.column(name))}
    code = [column for column in spelt if spelt[column] in code_columns]
    for column in code:
        cells = [row.fields[column] for row in table.records if row.fields[column]]
        if cells and all(map(_PRINTED_LIST.fullmatch, cells)):
            cause = f"{column!r} holds printed lists; give each sample a row, or save the file as JSON Lines"
            raise InputError(cause, path)
    for row in table.records:
        for column, cell in row.fields.items():
            if cell and column in spelt:
                _require_whole(row, column, cell)
        fields = {spelt.get(column, column): cell for column, cell in row.fields.items()}
        if code and not any(row.fields[column] for column in code):
            fields[spelt[code[0]]] = ""  # a model may write nothing
        yield Record(row.path, row.line, fields)


def _require_whole(row: Record, column: str, cell: str) -> None:
    if len(cell) == MAX_WORKBOOK_CELL_CHARS:
        raise row.error(
            f"{column!r} was cut at the {len(cell):,} characters that a spreadsheet's cell holds; use JSON Lines"
        )
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise row.error(f"{column!r} is {cell}: a spreadsheet took its text for a formula; use JSON Lines")
