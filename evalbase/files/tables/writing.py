"""Writes tables that Excel opens well, and in which text is never a formula."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from evalbase.errors import InputError
from evalbase.files.atomic import replacing
from evalbase.files.tables.cells import escape, is_formula

Rows = Sequence[Mapping[str, object]]

# Excel's cell holds 32,767 UTF-16 units, and spills the rest over the next rows.
_CELL_UNITS = 32_000
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NARROWEST, _WIDEST = 12, 70


def write_table(
    path: Path,
    rows: Rows,
    columns: Sequence[str] | None = None,
    *,
    choices: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """Replace `path` with an xlsx, TSV or else CSV file, as its name says. See `to_xlsx` for `choices`."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".xlsm", ".ods", ".et", ".numbers", ".gz", ".json", ".jsonl"):
        raise InputError(f"a table cannot be written as {suffix}; name it .xlsx or .csv", path)
    if suffix == ".xlsx":
        content = to_xlsx(rows, columns, choices=choices)
    else:
        content = to_csv(rows, columns, delimiter="\t" if suffix in (".tsv", ".tab") else ",")
    try:
        with replacing(path.expanduser()) as stream:
            stream.write(content)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None


def to_csv(rows: Rows, columns: Sequence[str] | None = None, *, delimiter: str = ",") -> bytes:
    """`columns` defaults to every key of the rows, in the order of first use."""
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=delimiter).writerows(
        [escape(cell) if isinstance(cell, str) else cell for cell in cells] for cells in _grid(rows, columns)
    )
    # Without the byte-order mark, Excel reads the file in the local code page.
    return text.getvalue().encode("utf-8-sig")


def to_xlsx(
    rows: Rows, columns: Sequence[str] | None = None, *, choices: Mapping[str, Sequence[str]] | None = None
) -> bytes:
    """One sheet with a fixed header and wrapped text. `choices` gives columns a drop-down list of words."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.freeze_panes = "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for column, values in enumerate(zip(*_grid(rows, columns), strict=True), 1):
        for line, value in enumerate(values, 1):
            cell = sheet.cell(line, column, value)
            cell.alignment = wrapped
            if isinstance(value, str):
                cell.data_type = "s"
                # The prefix keeps it text after someone has edited the cell.
                cell.quotePrefix = is_formula(value)
        sheet.cell(1, column).font = Font(bold=True)
        letter, words = get_column_letter(column), (choices or {}).get(str(values[0]), ())
        # A Chinese character is two bytes in GB18030, and two letters wide.
        width = max(len(str(value)[:_WIDEST].encode("gb18030")) for value in (*values, *words))
        sheet.column_dimensions[letter].width = min(max(width + 2, _NARROWEST), _WIDEST)
        if words and rows:
            drop_down = DataValidation(type="list", formula1=f'"{",".join(words)}"', allow_blank=True)
            drop_down.add(f"{letter}2:{letter}{len(values)}")
            sheet.add_data_validation(drop_down)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def fits_a_cell(text: str) -> bool:
    """Whether `text` is written whole. Otherwise it loses its middle, or its control characters."""
    return _cell(text) == text


def _grid(rows: Rows, columns: Sequence[str] | None) -> Iterator[list[str | float | None]]:
    names = list(dict.fromkeys(name for row in rows for name in row)) if columns is None else columns
    yield [_cell(name) for name in names]
    for row in rows:
        yield [_cell(row.get(name)) for name in names]


def _cell(value: object) -> str | float | None:
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    text = _UNWRITABLE.sub("\ufffd", str(value))
    units = text.encode("utf-16-le")
    if len(units) <= 2 * _CELL_UNITS:
        return text
    ends = (units[:_CELL_UNITS], units[-_CELL_UNITS:])
    return " […] ".join(end.decode("utf-16-le", "ignore") for end in ends)
