"""Finds the header of a table, and gives each row below it as a record."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from evalbase.errors import InputError, unreadable
from evalbase.files.jsonl import Record, read_records
from evalbase.files.tables import delimited
from evalbase.files.tables.cells import MAX_CELLS, MAX_CHARS, TOO_MANY_CELLS, Row, damage
from evalbase.files.text import open_text, read_text
from evalbase.text import folded

_HEADER_WITHIN_ROWS = 20
_MAX_NAME_CHARS = 200
_TEXT_SUFFIXES = (".csv", ".tsv", ".tab")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".et", ".numbers")
_ZIP_MAGIC = b"PK\x03\x04"
_OLD_OFFICE_MAGIC = b"\xd0\xcf\x11\xe0"
_DECORATION = re.compile(r"\([^()]*\)\W*$|[\s_\-*:\ufeff\u200b]+")


@dataclass(frozen=True)
class Table:
    """A record's fields are the columns, each with its text unpadded, or None for an empty cell."""

    sheet: str | None
    header: Record
    records: list[Record]

    @property
    def columns(self) -> list[str]:
        return list(self.header.fields)

    def column(self, *names: str) -> str | None:
        """How the table spells the first of `names` that it has."""
        for name in names:
            alike = [column for column in self.columns if column_key(column) == column_key(name)]
            found = [column for column in alike if column.casefold() == name.casefold()] or alike
            if found[1:]:
                raise self.header.error(f"both {found[0]!r} and {found[1]!r} could be {name!r}; rename one")
            if found:
                return found[0]
        return None


def column_key(name: str) -> str:
    """What is left of a header without letter case, width, spacing, a `*`, or a last remark in brackets."""
    return _DECORATION.sub("", folded(name[:_MAX_NAME_CHARS]))


def damage_in(row: Record, column: str) -> InputError | None:
    cause = damage(row.fields[column] or "")
    return row.error(f"{column!r} {cause}") if cause else None


def scored_cell(row: Record, column: str) -> str | None:
    """What looks like a spreadsheet's damage is only warned of, since a case may be about `#N/A`."""
    if fault := damage_in(row, column):
        warnings.warn(f"{fault}. It is scored as it stands.", stacklevel=2)
    text: str | None = row.fields[column]
    return text


def has_table_name(path: str | os.PathLike[str]) -> bool:
    return Path(path).name.lower().removesuffix(".gz").endswith(_TEXT_SUFFIXES + _WORKBOOK_SUFFIXES)


def is_table(path: str | os.PathLike[str]) -> bool:
    """Whether a file is a table and not JSON, going by its name and by how it starts."""
    file = Path(path).expanduser()
    if file.name.lower().removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson")):
        return False
    if not os.path.isfile(file):
        return has_table_name(path)
    if _bytes(path, 4) in (_ZIP_MAGIC, _OLD_OFFICE_MAGIC):
        return True
    with open_text(path) as stream:
        start = stream.read(4096).lstrip()
    if has_table_name(path):
        return not start.startswith('{"')
    return not start.startswith(("{", "[")) and any(mark in start for mark in ",;\t")


def read_rows(path: str | os.PathLike[str], expected: Iterable[str] = ()) -> Iterator[Record]:
    """The records of a table, of JSON Lines or of a JSON array, whichever the file is."""
    return iter(read_table(path, expected).records) if is_table(path) else read_records(path)


def read_table(
    path: str | os.PathLike[str], expected: Iterable[str] = (), *, verbatim: bool = False
) -> Table:
    """The one table of a file. See `read_tables`."""
    first, *others = read_tables(path, expected, verbatim=verbatim)
    if others:
        sheets = ", ".join(repr(table.sheet) for table in (first, *others))
        raise InputError(f"has a table on several sheets ({sheets}); hide or delete all but one", path)
    return first


def read_tables(
    path: str | os.PathLike[str], expected: Iterable[str] = (), *, verbatim: bool = False
) -> list[Table]:
    """The table of a CSV or TSV file, or of each visible sheet of a workbook. There is at least one.

    `expected` holds names that a header may have. They tell it from a title above it, and the sheets
    that hold data from those that hold notes. It is for the caller to miss a column. `verbatim` is for code:
    cells keep their padding, and an apostrophe before what looks like a formula.
    """
    keys = frozenset(map(column_key, expected))
    sheets = {name: rows for name, rows in _sheets(path, keys, verbatim).items() if rows}
    if not sheets:
        raise InputError("is empty", path)
    fit = {name: _find_header(rows, keys)[0] for name, rows in sheets.items()}
    least = min(2, max(fit.values()))
    tables = [
        _table(f"{path}, sheet {name!r}" if len(sheets) > 1 else path, name, rows, keys, verbatim)
        for name, rows in sheets.items()
        if fit[name] >= least
    ]
    return [table for table in tables if table.records] or tables[:1]


def _bytes(path: str | os.PathLike[str], most: int) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as stream:
            return stream.read(most)
    except OSError as error:
        raise unreadable(path, error) from None


def _sheets(
    path: str | os.PathLike[str], keys: frozenset[str], verbatim: bool
) -> dict[str | None, list[Row]]:
    # A pipe can be read only once, and is taken for text.
    magic = _bytes(path, 4) if os.path.isfile(Path(path).expanduser()) else b""
    if magic == _OLD_OFFICE_MAGIC:
        raise InputError("is an old .xls workbook, or has a password; save it as plain .xlsx or as CSV", path)
    if magic == _ZIP_MAGIC:
        from evalbase.files.tables import workbook  # with zipfile and XML, which no other file needs

        packed = _bytes(path, workbook.MAX_UNPACKED_BYTES + 1)
        if len(packed) > workbook.MAX_UNPACKED_BYTES:
            raise InputError(f"is larger than the limit of {workbook.MAX_UNPACKED_BYTES >> 20} MiB", path)
        return dict(workbook.read_sheets(path, packed).items())
    text = read_text(path, MAX_CHARS).rstrip("\x1a")

    def fit(delimiter: str) -> tuple[int, int]:
        rows: list[Row] = []
        with suppress(InputError):
            rows.extend(islice(delimited.split_rows(text[: 2**20], delimiter, path), _HEADER_WITHIN_ROWS))
        if not rows:
            return 0, 0
        matches, index = _find_header(rows, keys)
        width = len(rows[index].cells)
        return matches, sum(len(cells) > 1 and not any(cells[width:]) for _, cells in rows)

    rows = list(delimited.split_rows(text, max(delimited.possible_delimiters(text), key=fit), path, verbatim))
    if verbatim and rows:
        header = rows[_find_header(rows, keys)[1]]
        if header.cells[1:] and all(cell.startswith(" ") for cell in header.cells[1:]):
            cause = (
                "has a space after each separator, which cannot be told from indentation; remove those spaces"
            )
            raise InputError(cause, path, header.line)
    return {None: rows}


def _find_header(rows: Sequence[Row], keys: frozenset[str]) -> tuple[int, int]:
    """How many expected names the header has, and its index. A title has fewer, or fills few cells."""
    names = [{column_key(cell) for cell in row.cells} - {""} for row in rows[:_HEADER_WITHIN_ROWS]]
    matches = [len(keys & each) for each in names]
    if best := max(matches):
        return best, matches.index(best)
    widest = max(map(len, names))
    return 0, next(index for index, each in enumerate(names) if 2 * len(each) > widest or not widest)


def _table(
    path: str | os.PathLike[str], sheet: str | None, rows: Sequence[Row], keys: frozenset[str], verbatim: bool
) -> Table:
    header, *body = rows[_find_header(rows, keys)[1] :]
    names = [cell.strip() for cell in header.cells]
    # Files that were joined end to end repeat their header.
    body = [row for row in body if [cell.strip().lstrip("\ufeff") for cell in row.cells] != names]
    filled = {index for row in body for index, cell in enumerate(row.cells) if cell.strip()}
    columns: dict[int, str] = {}
    seen: set[str] = set()
    for index, name in enumerate(names):
        if name or index in filled:
            columns[index] = name or f"column {index + 1}"
            if columns[index].casefold() in seen:
                raise InputError(f"has two columns named {name!r}; rename or delete one", path, header.line)
            seen.add(columns[index].casefold())
    if len(columns) * len(body) > MAX_CELLS:
        raise InputError(TOO_MANY_CELLS, path)
    records = []
    for line, cells in body:
        # Excel leaves out empty cells at the end of a row, so only a row that was never split is too short.
        if any(map(str.strip, cells[len(names) :])) or (len(cells) == 1 and len(columns) > 2):
            count = f"{len(cells)} cells" if len(cells) > 1 else "1 cell"
            cause = f"has {count} where the header on line {header.line} has {len(names)}"
            advice = "put quotes around text that holds a separator or a line break"
            raise InputError(f"{cause}; {advice}", path, line)
        cells += [""] * (len(names) - len(cells))
        kept = cells if verbatim else [cell.strip() for cell in cells]
        records.append(Record(path, line, {name: kept[index] or None for index, name in columns.items()}))
    return Table(sheet, Record(path, header.line, dict.fromkeys(columns.values())), records)
